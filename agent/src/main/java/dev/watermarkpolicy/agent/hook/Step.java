package dev.watermarkpolicy.agent.hook;

import dev.watermarkpolicy.agent.access.MergeAccess;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One thing that woven code does, as a method begins or just before it returns. */
final class Step {
  private enum Kind {
    RUN,
    RETURN_IF,
    SET_ADDED_FIELD,
    REPLACE_FIRST_ARGUMENT,
    REPLACE_RESULT
  }

  final boolean atEntry;
  private final Kind kind;
  private final Call call;

  private Step(boolean atEntry, Kind kind, Call call) {
    this.atEntry = atEntry;
    this.kind = kind;
    this.call = call;
  }

  static Step before(Call call) {
    return new Step(true, Kind.RUN, call);
  }

  /** Not if the method throws. */
  static Step after(Call call) {
    return new Step(false, Kind.RUN, call);
  }

  /** For a method that returns nothing. */
  static Step skipIf(Call call) {
    return new Step(true, Kind.RETURN_IF, call);
  }

  /** Sets the added field the first time that the method runs. */
  static Step initialize(Call call) {
    return new Step(true, Kind.SET_ADDED_FIELD, call);
  }

  static Step replaceFirstArgument(Call call) {
    return new Step(true, Kind.REPLACE_FIRST_ARGUMENT, call);
  }

  static Step replaceResult(Call call) {
    return new Step(false, Kind.REPLACE_RESULT, call);
  }

  void write(WovenMethod method) {
    Label rest = new Label();
    switch (kind) {
      case RUN:
        call.write(method, Type.VOID_TYPE);
        break;
      case RETURN_IF:
        if (!method.result.equals(Type.VOID_TYPE)) {
          throw new IllegalStateException("a method that is to be skipped returns a value");
        }
        call.write(method, Type.BOOLEAN_TYPE);
        method.code.visitJumpInsn(Opcodes.IFEQ, rest);
        method.code.visitInsn(Opcodes.RETURN);
        method.goOnFrom(rest);
        break;
      case SET_ADDED_FIELD:
        Type field = Value.field(MergeAccess.ADDED_FIELD).load(method);
        method.code.visitJumpInsn(Opcodes.IFNONNULL, rest);
        Value.THIS.load(method);
        call.write(method, field);
        method.code.visitFieldInsn(
            Opcodes.PUTFIELD, method.owner.name, MergeAccess.ADDED_FIELD, field.getDescriptor());
        method.goOnFrom(rest);
        break;
      case REPLACE_FIRST_ARGUMENT:
        call.write(method, method.arguments[0]);
        method.code.visitVarInsn(
            method.arguments[0].getOpcode(Opcodes.ISTORE), method.argumentSlot(0));
        break;
      case REPLACE_RESULT:
        call.write(method, method.result);
        method.code.visitVarInsn(method.result.getOpcode(Opcodes.ISTORE), method.resultSlot());
        break;
    }
  }
}
