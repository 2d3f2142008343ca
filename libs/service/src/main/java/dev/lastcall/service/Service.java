package dev.lastcall.service;

import static org.springframework.core.io.support.PropertiesLoaderUtils.fillProperties;

import dev.lastcall.core.text.UserException;
import dev.lastcall.service.config.SettingsBinder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/** Starts a Spring Boot application with Lastcall's defaults. */
public final class Service {
  private Service() {}

  /**
   * For a service's {@code main}: a {@link UserException} at start ends the process with its
   * message.
   */
  public static void main(Class<?> application, String name, int port, String... args) {
    main(application, name, port, _ -> {}, args);
  }

  /** {@code prepare} may register beans of its own before the others are made. */
  public static void main(
      Class<?> application,
      String name,
      int port,
      Consumer<ConfigurableApplicationContext> prepare,
      String... args) {
    // Spring ignores what it does not know, and a service that ignored --dry-run would act.
    Optional<String> stray =
        Arrays.stream(args)
            .filter(arg -> !arg.matches("(?s)--[-\\w]+(\\.[-\\w]+)+=.*"))
            .findFirst();
    if (stray.isPresent()) {
      System.err.println("Usage: lastcall " + name + " [--lastcall.SETTING=VALUE]...");
      System.err.println(
          "A service takes no other options. The settings: "
              + String.join(", ", SettingsBinder.names()));
      System.exit(stray.get().equals("--help") || stray.get().equals("-h") ? 0 : 2);
    }
    try {
      start(List.of(application), name, port, prepare, args);
    } catch (UserException e) {
      System.err.println("lastcall " + name + ": " + e.getMessage());
      System.exit(1);
    }
  }

  /** {@code prepare} may register beans of its own before the others are made. */
  public static ConfigurableApplicationContext start(
      List<Class<?>> sources,
      String name,
      int port,
      Consumer<ConfigurableApplicationContext> prepare,
      String... args) {
    SpringApplication application = new SpringApplication(ServiceConfiguration.class);
    application.addPrimarySources(sources);
    application.setDefaultProperties(defaults(name, port));

    application.addInitializers(context -> {
      SettingsBinder binder = new SettingsBinder(context.getEnvironment().getPropertySources());
      SettingsBinder.TYPES.forEach(
          type -> context.getBeanFactory().registerSingleton(type.getName(), binder.bind(type)));
      prepare.accept(context);
    });
    try {
      return application.run(args);
    } catch (RuntimeException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof UserException problem) {
          throw problem;
        } else if (cause instanceof PortInUseException busy) {
          throw new UserException(
              "Port " + busy.getPort() + " is in use. Choose another with LASTCALL_PORT.");
        }
      }
      throw e;
    }
  }

  private static Properties defaults(String name, int port) {
    Properties defaults = new Properties();
    try {
      fillProperties(defaults, new ClassPathResource("lastcall-service.properties"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    defaults.setProperty("spring.application.name", "lastcall-" + name);
    defaults.setProperty("server.port", "${lastcall.port:" + port + "}");
    return defaults;
  }
}
