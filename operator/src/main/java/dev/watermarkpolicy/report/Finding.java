package dev.watermarkpolicy.report;

/**
 * One thing worth telling a user.
 *
 * @param field the path of the field that it is about, or empty
 */
public record Finding(Reason reason, String field, String message) {
  public Finding(Reason reason, String message) {
    this(reason, "", message);
  }

  public boolean refuses() {
    return reason.severity() == Reason.Severity.REFUSAL;
  }

  /** The message, behind its field if it has one. */
  public String text() {
    return field.isEmpty() ? message : field + ": " + message;
  }
}
