package dev.lastcall.core.pod;

import static java.util.Objects.requireNonNull;

import dev.lastcall.core.text.Text;
import java.util.List;
import java.util.Optional;

/**
 * One container of a pod.
 *
 * @param originalImage the image from before Lastcall swapped it; empty if it is not swapped
 * @param injected a mutating webhook added it; also false if the pod's managed fields cannot tell
 * @param signs the IDs of the rules' {@code ContainerMatcher}s that match it; nothing else is kept
 *     of its env and arguments
 * @param otherProgram its image is in the sidecar catalogue, but it runs a program that the entry
 *     does not list
 * @param serves it has a port or a probe, as a daemon would
 * @param volumes the volumes that it mounts and that a container can write files to
 * @param hidesStopImage true only in snapshots that 0.1.0 stored
 * @param restartPolicy the container-level restart policy, or empty
 */
public record Container(
    String name,
    Kind kind,
    String image,
    String originalImage,
    boolean injected,
    List<String> signs,
    boolean preStop,
    boolean otherProgram,
    boolean serves,
    List<String> volumes,
    boolean hidesStopImage,
    String restartPolicy,
    List<RestartRule> restartRules,
    State state) {

  public Container {
    requireNonNull(kind);
    requireNonNull(state);
  }

  public enum Kind {
    INIT,
    /** An init container with {@code restartPolicy: Always}, which the kubelet stops itself. */
    NATIVE_SIDECAR,
    ORDINARY,
    /** An ephemeral container, only in snapshots that 0.1.0 stored. */
    PROBE;

    @Override
    public String toString() {
      return Text.word(this);
    }
  }

  /** One of {@code restartPolicyRules}; {@code in} is false for the operator {@code NotIn}. */
  public record RestartRule(String action, boolean in, List<Integer> exitCodes) {
    boolean restartsAll() {
      return !action.equals("Restart");
    }
  }

  public boolean swapped() {
    return !originalImage.isEmpty();
  }

  /** The image that the pod was created with. */
  public String ownImage() {
    return swapped() ? originalImage : image;
  }

  /** Whether any of its restart rules would make the kubelet restart all containers. */
  public boolean canRestartThePod() {
    return Lists.any(restartRules, RestartRule::restartsAll);
  }

  public boolean hasOwnRestartRules() {
    return !restartPolicy.isEmpty() || !restartRules.isEmpty();
  }

  /** Whether it has exited and the kubelet will not restart it. */
  public boolean done(String podRestartPolicy) {
    if (!state.terminated() || firedRule().isPresent()) {
      return false;
    }
    return switch (restartPolicy.isEmpty() ? podRestartPolicy : restartPolicy) {
      case "Never" -> true;
      case "OnFailure" -> state.exitCode() == 0;
      default -> false;
    };
  }

  /**
   * Whether it has exited with a code that makes the kubelet restart all containers, including
   * finished ones.
   */
  public boolean restartsThePod() {
    return state.terminated() && firedRule().filter(RestartRule::restartsAll).isPresent();
  }

  private Optional<RestartRule> firedRule() {
    return Lists.first(
        restartRules, rule -> rule.exitCodes().contains(state.exitCode()) == rule.in());
  }
}
