package dev.lastcall.cli.inspect;

import dev.lastcall.core.rules.Rules;
import dev.lastcall.core.rules.Settings;
import dev.lastcall.kube.api.ApiClient;
import dev.lastcall.kube.installation.Heartbeat;
import dev.lastcall.kube.installation.Installation;
import dev.lastcall.service.config.LastcallProperties;
import dev.lastcall.service.config.SettingsBinder;
import dev.lastcall.service.config.WatcherProperties;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rules that a command judges pods by, and the installation that they come from, if any.
 *
 * @param notes how this may differ from what a running Lastcall does
 */
record Basis(
    Rules rules, int outageOwners, Optional<Installation> installation, List<String> notes) {

  /** From the command's options and the environment alone. */
  static Basis local(Map<String, String> given) {
    SettingsBinder settings = SettingsBinder.of(given, System.getenv());
    return new Basis(
        settings.bind(LastcallProperties.class).rules(),
        settings.bind(WatcherProperties.class).outageOwners(),
        Optional.empty(),
        List.of());
  }

  /**
   * From the installation that covers the namespace, or any if that is empty. Options and the
   * environment override it.
   */
  static Basis installed(ApiClient api, String namespace, Map<String, String> given) {
    SettingsBinder binder = SettingsBinder.of(given, System.getenv());
    LastcallProperties own = binder.bind(LastcallProperties.class);
    int outageOwners = binder.bind(WatcherProperties.class).outageOwners();
    List<Installation> all = new ArrayList<>();
    ClusterLister.ifAllowed(() -> all.addAll(Installation.all(api, Instant.now())));
    Installation chosen =
        all.stream()
            .min(Comparator.comparing((Installation each) -> !each.watches(namespace)))
            .orElse(null);
    if (chosen == null || chosen.heartbeat() == null) {
      return new Basis(own.rules(), outageOwners, Optional.ofNullable(chosen), List.of());
    }
    List<String> notes = new ArrayList<>();
    if (all.size() > 1 && namespace.isEmpty()) {
      notes.add(
          "There are "
              + all.size()
              + " installations, and these are the rules of "
              + chosen.describe()
              + ". Give -n for another's.");
    }

    Rules rules =
        own.rulesFile().isEmpty()
            ? Rules.of(
                "the installed rules", Base64.getDecoder().decode(chosen.rules()), settings(chosen))
            : Rules.of(own.rulesFile(), own.readRulesFile(), settings(chosen));
    if (own.rulesFile().isEmpty() && !rules.version().equals(chosen.heartbeat().rulesVersion())) {
      notes.add(
          "Lastcall "
              + chosen.heartbeat().version()
              + " is installed, and its built-in rules differ from this command's.");
    }
    return new Basis(rules, outageOwners, Optional.of(chosen), notes);
  }

  private static Settings settings(Installation installation) {
    Heartbeat heartbeat = installation.heartbeat();
    Map<String, String> published =
        new HashMap<>(heartbeat == null ? Map.of() : heartbeat.settings());
    // A later release may publish more.
    published
        .keySet()
        .removeIf(name ->
            isInEnvironment(name)
                || !SettingsBinder.names().contains(SettingsBinder.PREFIX + name));
    return SettingsBinder.of(published, System.getenv()).bind(LastcallProperties.class).settings();
  }

  private static boolean isInEnvironment(String setting) {
    return System.getenv(SettingsBinder.variable(SettingsBinder.PREFIX + setting)) != null;
  }
}
