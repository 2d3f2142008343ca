package dev.lastcall.core.rules;

import static java.util.Objects.requireNonNullElse;

import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Owner;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conventions of one workflow engine. A pod belongs to the engine if its owner is one of {@code
 * owners} or its labels match {@code pods}. In both cases its labels must also match {@code only}.
 *
 * @param through the kinds that can stand between a pod and one of {@code owners}
 * @param work the containers that do the work; where a pod has one, the others are sidecars
 * @param workAnnotation the annotation that names the work container, in any pod that has it
 * @param declaredMayBeWork the other declared containers may be work too, so {@code work} does not
 *     make them sidecars
 * @param sidecarsAfter helpers after whose success the engine stops every container that is still
 *     running
 * @param injected how the engine treats an injected container that is not in the catalogue
 * @param linger for the containers that are sidecars by this convention alone
 * @param endedOnPod for an engine with no owner object: labels that it puts on pods it is done with
 * @param abandonedOnPod labels that it puts on pods that it has given up
 * @param abandonedIfGone a pod whose owner no longer exists has been given up
 * @param attempts how to tell that a retry has superseded a pod
 * @param helperWaitsForSidecars the remedy, if its helpers can wait for sidecars to exit
 * @param unseenFinalizer the finalizer that the owner removes once it has seen a pod's result
 */
public record Engine(
    String name,
    List<OwnerKind> owners,
    List<KindName> through,
    List<Selector> pods,
    @Nullable Selector only,
    List<Glob> work,
    @Nullable String workAnnotation,
    boolean declaredMayBeWork,
    List<Glob> sidecarsAfter,
    @Nullable Injected injected,
    @Nullable Duration linger,
    List<Glob> helpers,
    List<OwnerCheck> succeeded,
    List<OwnerCheck> failed,
    List<OwnerCheck> ended,
    List<Selector> endedOnPod,
    List<Selector> abandonedOnPod,
    boolean abandonedIfGone,
    @Nullable Attempts attempts,
    @Nullable String helperWaitsForSidecars,
    @Nullable String unseenFinalizer)
    implements Named {

  /** How an engine treats injected containers. */
  public enum Injected {
    /** It does not wait for them. */
    DISREGARDED,
    /** It injects a helper of its own, under any name. */
    AWAITED;

    @Override
    public String toString() {
      return Text.word(this);
    }
  }

  /**
   * A kind of owner, in any version that the API server serves.
   *
   * @param labels narrows which objects of the kind are owners
   * @param notController the engine does not mark itself as its pods' controller
   */
  public record OwnerKind(
      @Nullable String group,
      String kind,
      String resource,
      @Nullable Selector labels,
      boolean notController) {
    public boolean matches(Owner owner) {
      // Flyte writes its kind in lower case.
      return kind.equalsIgnoreCase(owner.kind())
          && (notController || !owner.notController())
          && owner.group().equals(requireNonNullElse(group, ""));
    }
  }

  /**
   * One test of an owner's labels or status.
   *
   * @param condition {@code Type=Status}
   * @param field a dotted path, whose value must be one of {@code in}
   */
  public record OwnerCheck(
      @Nullable Selector labels,
      @Nullable String condition,
      @Nullable String field,
      List<String> in,
      @Nullable String containerSucceeded,
      @Nullable String containerFailed) {

    public OwnerCheck {
      if (Stream.of(labels, condition, field, containerSucceeded, containerFailed)
              .filter(Objects::nonNull)
              .count()
          != 1) {
        throw new IllegalArgumentException(
            "Give exactly one of labels, condition, field, containerSucceeded and"
                + " containerFailed.");
      }
      if ((field == null) != in.isEmpty()) {
        throw new IllegalArgumentException("Give field and in together.");
      }
      if (condition != null && !condition.matches("[^=\\s]+=(True|False|Unknown)")) {
        throw new IllegalArgumentException("Write the condition as Type=True or Type=False.");
      }
    }
  }

  public Optional<OwnerKind> ownerKind(Pod pod) {
    Owner owner = pod.owner();
    return owner != null && (only == null || only.matches(pod.labels()))
        ? Lists.first(owners, kind -> kind.matches(owner))
        : Optional.empty();
  }

  boolean runs(Pod pod) {
    return ownerKind(pod).isPresent()
        || (Selector.any(pods, pod.labels()) && (only == null || only.matches(pod.labels())));
  }
}
