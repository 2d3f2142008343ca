package dev.lastcall.service.config;

import dev.lastcall.core.rules.Glob;
import dev.lastcall.core.rules.Mode;
import dev.lastcall.core.rules.StopMethod;
import dev.lastcall.core.text.Durations;
import dev.lastcall.core.text.Text;
import dev.lastcall.core.text.UserException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Binds the settings for the services and the commands alike. It resolves no placeholders, since a
 * password can look like one. A value that cannot be understood is a {@link UserException}.
 */
public final class SettingsBinder {
  public static final String PREFIX = "lastcall.";
  public static final List<Class<?>> TYPES =
      List.of(
          LastcallProperties.class,
          KafkaProperties.class,
          WatcherProperties.class,
          ActuatorProperties.class,
          AdmissionProperties.class);

  private final Binder binder;

  public SettingsBinder(Iterable<PropertySource<?>> sources) {
    List<String> known = names();
    for (PropertySource<?> source : sources) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        Stream.of(listed.getPropertyNames()).forEach(name -> refuseMistyped(name, known));
      }
    }
    binder = new Binder(ConfigurationPropertySources.from(sources), null, conversions());
  }

  /** For a command: its options, named without the prefix, over the environment's variables. */
  public static SettingsBinder of(Map<String, String> options, Map<String, String> environment) {
    // An unset shell variable must not drop the rules that protect pods.
    if (options.getOrDefault("rules-file", "none").isBlank()) {
      throw new UserException("The name of the rules file is empty.");
    }
    Map<String, Object> given = new HashMap<>();
    options.forEach((name, value) -> given.put(PREFIX + name, value));
    return new SettingsBinder(
        List.of(
            new MapPropertySource("options", given),
            new SystemEnvironmentPropertySource("systemEnvironment", Map.copyOf(environment))));
  }

  public <T> T bind(Class<T> type) {
    try {
      return binder.bindOrCreate(prefix(type), type);
    } catch (BindException e) {
      Throwable cause = UserException.rootOf(e);
      throw cause instanceof UserException invalid
          ? invalid
          : invalid(String.valueOf(e.getName()), String.valueOf(cause.getMessage()));
    }
  }

  /**
   * With any other kind of service, the binder falls back on Spring's converters for a value that
   * these refuse, and reads a retention of 3600 as milliseconds.
   */
  private static ApplicationConversionService conversions() {
    ApplicationConversionService conversions = new ApplicationConversionService();
    Converter<String, @Nullable Duration> duration =
        text -> text.isBlank() || text.strip().equals("off") ? null : Durations.parse(text);
    conversions.addConverter(String.class, Duration.class, duration);
    conversions.addConverter(
        String.class, Mode.class, text -> Text.choice(text.strip(), List.of(Mode.values())));
    conversions.addConverter(
        String.class, StopMethod.class, text -> Text.choice(text, List.of(StopMethod.values())));
    conversions.addConverter(String.class, Glob.class, Glob::new);
    conversions.addConverter(String.class, List.class, Text::items);
    return conversions;
  }

  /** Every setting's property name. */
  public static List<String> names() {
    return TYPES.stream().flatMap(type -> names(prefix(type), type)).toList();
  }

  private static Stream<String> names(String prefix, Class<?> type) {
    return type.isRecord() && type.getPackage().equals(SettingsBinder.class.getPackage())
        ? Stream.of(type.getRecordComponents())
            .flatMap(each ->
                names(
                    prefix + "." + DataObjectPropertyName.toDashedForm(each.getName()),
                    each.getType()))
        : Stream.of(prefix);
  }

  private static String prefix(Class<?> type) {
    return type.getAnnotation(ConfigurationProperties.class).value();
  }

  public static String variable(String property) {
    return property.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  /**
   * A mistyped {@code namespaces} would mean all of them. Kubernetes adds variables of its own for
   * each Service, so a variable is refused only when it is close to one of ours.
   */
  private static void refuseMistyped(String name, List<String> known) {
    if (name.contains(".")
        && Text.distance(name.substring(0, name.indexOf('.') + 1), PREFIX) <= 2
        && !known.contains(name)) {
      throw new UserException("There is no setting " + name + ". " + Text.suggestion(name, known));
    } else if (name.startsWith("LASTCALL_") && !name.endsWith("_PORT")) {
      List<String> near =
          known.stream()
              .map(SettingsBinder::variable)
              .filter(each -> Text.distance(name, each) <= 2)
              .toList();
      if (!near.isEmpty() && !near.contains(name)) {
        throw new UserException(
            "There is no setting " + name + ". Did you mean " + near.getFirst() + "?");
      }
    }
  }

  static void requirePositive(String name, int value) {
    require(value > 0, name, value + " is not a whole number above 0.");
  }

  static void requireNamespace(String name, String value) {
    require(
        value.matches("[a-z0-9][-a-z0-9]{0,62}"),
        name,
        "\"" + value + "\" is not the name of a namespace.");
  }

  static void require(boolean valid, String name, String problem) {
    if (!valid) {
      throw invalid(PREFIX + name, problem);
    }
  }

  private static UserException invalid(String property, String problem) {
    return new UserException(property + " (" + variable(property) + "): " + problem);
  }
}
