package dev.lastcall.core.text;

import java.lang.reflect.Constructor;
import java.time.DateTimeException;
import java.time.Instant;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.module.SimpleModule;

/** Makes Jackson read records faster, with the same results. */
final class RecordBinding {
  private RecordBinding() {}

  static SimpleModule module() {
    SimpleModule module =
        new SimpleModule(RecordBinding.class.getName()) {
          @Override
          public void setupModule(SetupContext context) {
            super.setupModule(context);
            context.addValueInstantiators(new Constructors());
          }
        };
    return module.addDeserializer(Instant.class, new Times());
  }

  private static final class Times extends StdScalarDeserializer<Instant> {
    Times() {
      super(Instant.class);
    }

    @Override
    public Instant deserialize(JsonParser parser, DeserializationContext context) {
      try {
        return Timestamps.parse(parser.getValueAsString(""));
      } catch (DateTimeException e) {
        return context.reportInputMismatch(this, "not a time");
      }
    }
  }

  /**
   * Jackson calls a constructor through {@code invokeWithArguments}, which adapts a method handle
   * each time.
   */
  private static final class Constructors extends ValueInstantiators.Base {
    @Override
    public ValueInstantiator modifyValueInstantiator(
        DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator usual) {
      return usual instanceof StdValueInstantiator standard
              && bean.isRecordType()
              && usual.getWithArgsCreator() instanceof AnnotatedConstructor creator
          ? new ByReflection(standard, creator.getAnnotated())
          : usual;
    }
  }

  private static final class ByReflection extends StdValueInstantiator {
    private final Constructor<?> constructor;

    ByReflection(StdValueInstantiator usual, Constructor<?> constructor) {
      super(usual);
      this.constructor = constructor;
      constructor.setAccessible(true);
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
      try {
        return constructor.newInstance(arguments);
      } catch (ReflectiveOperationException e) {
        throw rewrapCtorProblem(context, e);
      }
    }
  }
}
