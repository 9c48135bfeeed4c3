package dev.watermarkpolicy.agent.hook;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Something that woven code reads or works out. */
abstract class Value {
  private static final Type OBJECT = Type.getType(Object.class);

  static final Value THIS =
      new Value() {
        @Override
        Type load(WovenMethod method) {
          method.code.visitVarInsn(Opcodes.ALOAD, 0);
          return OBJECT;
        }
      };

  /** What the method is about to return. */
  static final Value RESULT =
      new Value() {
        @Override
        Type load(WovenMethod method) {
          method.code.visitVarInsn(method.result.getOpcode(Opcodes.ILOAD), method.resultSlot());
          return method.result;
        }
      };

  /** Writes the code that leaves this on the stack, and tells its type. */
  abstract Type load(WovenMethod method);

  /** Counted from 0. */
  static Value argument(int index) {
    return new Value() {
      @Override
      Type load(WovenMethod method) {
        Type type = method.arguments[index];
        method.code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), method.argumentSlot(index));
        return type;
      }
    };
  }

  /** One that the woven class itself declares. */
  static Value field(String name) {
    return new Value() {
      @Override
      Type load(WovenMethod method) {
        Type type = method.owner.typeOfField(name);
        THIS.load(method);
        method.code.visitFieldInsn(Opcodes.GETFIELD, method.owner.name, name, type.getDescriptor());
        return type;
      }
    };
  }

  static Value constant(int number) {
    return new Value() {
      @Override
      Type load(WovenMethod method) {
        method.code.visitLdcInsn(number);
        return Type.INT_TYPE;
      }
    };
  }

  /**
   * The header of this name in the first argument, a record of whatever the job calls Kafka's
   * classes; or null.
   */
  static Value kafkaHeader(String name) {
    return new Value() {
      @Override
      Type load(WovenMethod method) {
        String record = argument(0).load(method).getInternalName();
        String header =
            record.substring(0, record.lastIndexOf("clients/consumer/")) + "common/header/Header";
        method.code.visitMethodInsn(
            Opcodes.INVOKEVIRTUAL, record, "headers", "()L" + header + "s;", false);
        method.code.visitLdcInsn(name);
        method.code.visitMethodInsn(
            Opcodes.INVOKEINTERFACE,
            header + "s",
            "lastHeader",
            "(Ljava/lang/String;)L" + header + ";",
            true);
        return OBJECT;
      }
    };
  }
}
