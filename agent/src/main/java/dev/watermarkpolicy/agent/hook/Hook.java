package dev.watermarkpolicy.agent.hook;

import dev.watermarkpolicy.agent.access.MergeAccess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The weaving of one class. It throws if a method or field is not as expected, and none of it is
 * kept.
 */
final class Hook {
  final String name;
  private final ClassReader reader;
  private final Map<String, Type> fields = new HashMap<>();

  /** By each method's name and descriptor. */
  private final Map<String, List<Step>> methods = new HashMap<>();

  private boolean addsField;

  Hook(byte[] bytes) {
    reader = new ClassReader(bytes);
    name = reader.getClassName();
    reader.accept(new Members(), ClassReader.SKIP_CODE);
  }

  /** Only for a class that is never serialized. */
  Hook withAddedField() {
    addsField = true;
    fields.put(MergeAccess.ADDED_FIELD, Type.getType(Object.class));
    return this;
  }

  /** Adds steps to each method of this name. */
  Hook on(String method, Step... steps) {
    return onMatching(method + "\\(.*", steps);
  }

  /** Adds steps to each method whose name and descriptor match this pattern. */
  Hook onMatching(String pattern, Step... steps) {
    Pattern wanted = Pattern.compile(pattern);
    boolean found = false;
    for (Map.Entry<String, List<Step>> method : methods.entrySet()) {
      if (wanted.matcher(method.getKey()).matches()) {
        Collections.addAll(method.getValue(), steps);
        found = true;
      }
    }
    if (!found) {
      throw new IllegalStateException("no method " + pattern);
    }
    return this;
  }

  Type typeOfField(String field) {
    Type type = fields.get(field);
    if (type == null) {
      throw new IllegalStateException("no field " + field);
    }
    return type;
  }

  byte[] bytes() {
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(new Weaving(writer), 0);
    return writer.toByteArray();
  }

  private final class Members extends ClassVisitor {
    Members() {
      super(Opcodes.ASM9);
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access,
        String field,
        String descriptor,
        @Nullable String signature,
        @Nullable Object value) {
      fields.put(field, Type.getType(descriptor));
      return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access,
        String method,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] thrown) {
      if ((access & Opcodes.ACC_SYNTHETIC) == 0) {
        methods.put(method.concat(descriptor), new ArrayList<>());
      }
      return null;
    }
  }

  private final class Weaving extends ClassVisitor {
    Weaving(ClassWriter writer) {
      super(Opcodes.ASM9, writer);
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String method,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] thrown) {
      MethodVisitor code = super.visitMethod(access, method, descriptor, signature, thrown);
      List<Step> steps = methods.getOrDefault(method.concat(descriptor), List.of());
      return steps.isEmpty() ? code : new WovenMethod(Hook.this, code, access, descriptor, steps);
    }

    @Override
    public void visitEnd() {
      if (addsField) {
        super.visitField(
            Opcodes.ACC_PRIVATE,
            MergeAccess.ADDED_FIELD,
            Type.getDescriptor(Object.class),
            null,
            null);
      }
      super.visitEnd();
    }
  }
}
