package dev.watermarkpolicy.agent.hook;

import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Copies one method's code, with the steps added. */
final class WovenMethod extends MethodVisitor {
  final Hook owner;
  final MethodVisitor code;
  final Type[] arguments;
  final Type result;
  private final boolean isStatic;
  private final List<Step> steps;

  WovenMethod(Hook owner, MethodVisitor code, int access, String descriptor, List<Step> steps) {
    super(Opcodes.ASM9, code);
    this.owner = owner;
    this.code = code;
    this.steps = steps;
    arguments = Type.getArgumentTypes(descriptor);
    result = Type.getReturnType(descriptor);
    isStatic = (access & Opcodes.ACC_STATIC) != 0;
  }

  int argumentSlot(int index) {
    int slot = isStatic ? 0 : 1;
    for (int i = 0; i < index; i++) {
      slot += arguments[i].getSize();
    }
    return slot;
  }

  /**
   * At a return the method has no more use for its own variables, so the first of them is taken.
   */
  int resultSlot() {
    return argumentSlot(arguments.length);
  }

  /**
   * Ends a jump at the method's entry. The filler keeps this frame apart from a loop's that
   * follows.
   */
  void goOnFrom(Label target) {
    code.visitLabel(target);
    code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    code.visitInsn(Opcodes.NOP);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    write(true);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.RETURN) {
      write(false);
    } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.ARETURN && hasStepsAtExit()) {
      code.visitVarInsn(result.getOpcode(Opcodes.ISTORE), resultSlot());
      write(false);
      Value.RESULT.load(this);
    }
    super.visitInsn(opcode);
  }

  private boolean hasStepsAtExit() {
    for (Step step : steps) {
      if (!step.atEntry) {
        return true;
      }
    }
    return false;
  }

  private void write(boolean atEntry) {
    for (Step step : steps) {
      if (step.atEntry == atEntry) {
        step.write(this);
      }
    }
  }
}
