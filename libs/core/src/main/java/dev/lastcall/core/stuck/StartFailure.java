package dev.lastcall.core.stuck;

import dev.lastcall.core.pod.Condition;
import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.pod.PodEvent;
import dev.lastcall.core.pod.Snapshot;
import dev.lastcall.core.pod.State;
import dev.lastcall.core.record.Role;
import dev.lastcall.core.rules.Cause;
import dev.lastcall.core.sidecar.ContainerRoles;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Why a pod cannot start.
 *
 * @param subject what is stuck: the pod, or one attempt to start one container
 * @param detail the kubelet's or the scheduler's own explanation
 * @param image the image that cannot be pulled, which may be that of an image volume; otherwise the
 *     container's image, or empty
 */
public record StartFailure(Cause cause, Subject subject, String detail, String image) {

  /** The kubelet tries a failed mount again within about two minutes. */
  static final Duration MOUNT_RETRY = Duration.ofSeconds(150);

  public static Optional<StartFailure> of(Snapshot snapshot, ContainerRoles roles) {
    Pod pod = snapshot.pod();
    if (pod.node().isEmpty()) {
      return pod.condition(Condition.SCHEDULED).map(StartFailure::unscheduled);
    }
    if (roles.workRunning()) {
      return Optional.empty();
    } else if (pod.containers(Container.Kind.INIT).stream()
        .anyMatch(init -> init.state().running())) {
      return initCrashLoop(pod);
    }
    return ofContainers(snapshot, container -> blocksWork(container, roles))
        .or(() -> initCrashLoop(pod))
        .or(() -> ofPod(snapshot));
  }

  /** The worst error of these containers, whether or not others run. */
  public static Optional<StartFailure> ofContainers(Snapshot snapshot, Predicate<Container> among) {
    return snapshot.pod().containers().stream()
        .filter(container -> container.state().waiting() && among.test(container))
        .flatMap(container -> ofContainer(snapshot, container).stream())
        .min(Comparator.comparing(StartFailure::cause));
  }

  /** The same for two pods exactly if they fail for the same image, or the same missing object. */
  public String mistake() {
    return cause
        + " "
        + switch (cause) {
          case SECRET_MISSING, CONFIG_MAP_MISSING, CLAIM_MISSING ->
              KubeletMessageClassifier.missingObject(detail).orElse(detail);
          case KEY_MISSING, HOST_PATH_INVALID, START_ERROR -> detail;
          default -> image;
        };
  }

  /**
   * The kubelet starts init containers in order, so only the last one that it has started can hold
   * up the work.
   */
  private static Optional<StartFailure> initCrashLoop(Pod pod) {
    return pod.containers().reversed().stream()
        .filter(container -> container.state().starts() > 0)
        .findFirst()
        .filter(StartFailure::keepsFailing)
        .map(last ->
            new StartFailure(
                Cause.INIT_CRASH_LOOP,
                new Subject(last.name(), 0),
                "it keeps being restarted, and the work waits for it",
                last.image()));
  }

  private static boolean keepsFailing(Container container) {
    State state = container.state();
    boolean blocks =
        switch (container.kind()) {
          case INIT -> !state.terminated() || state.failed();
          case NATIVE_SIDECAR -> !state.running() || state.probing();
          case ORDINARY, PROBE -> false;
        };
    return blocks && state.starts() - (state.running() ? 1 : 0) >= 2;
  }

  private static StartFailure of(Container container, Cause cause, String detail) {
    String image = KubeletMessageClassifier.image(detail).orElse(container.image());
    return new StartFailure(cause, Subject.of(container), detail, image);
  }

  private static StartFailure of(Cause cause, String detail) {
    return new StartFailure(cause, Subject.POD, detail, "");
  }

  private static boolean blocksWork(Container container, ContainerRoles roles) {
    return switch (container.kind()) {
      case INIT -> true;
      case NATIVE_SIDECAR -> !roles.workStarted();
      case ORDINARY ->
          roles
              .classified(container.name())
              .filter(each -> each.role() != Role.SIDECAR)
              .isPresent();
      case PROBE -> false;
    };
  }

  private static StartFailure unscheduled(Condition condition) {
    if (condition.reason().equals("SchedulingGated")) {
      return of(Cause.SCHEDULING_GATED, condition.message());
    }
    Cause cause =
        KubeletMessageClassifier.missingObject(condition.message())
                .filter(text -> text.startsWith("persistentvolumeclaim"))
                .isPresent()
            ? Cause.CLAIM_MISSING
            : Cause.UNSCHEDULABLE;
    return of(cause, condition.message());
  }

  private static Optional<StartFailure> ofContainer(Snapshot snapshot, Container container) {
    State state = container.state();
    String message = state.message().isEmpty() ? state.reason() : state.message();
    if (!KubeletMessageClassifier.isPullFailure(state)) {
      return KubeletMessageClassifier.ofWaiting(state).map(cause -> of(container, cause, message));
    }
    Optional<StartFailure> failure = ofPull(container, message);
    if (failure.isEmpty() && state.reason().equals("ImagePullBackOff")) {
      failure = earlierPullFailure(snapshot, container);
    }
    return failure.or(() -> Optional.of(of(container, Cause.START_ERROR, message)));
  }

  /**
   * Older kubelets omit the cause during a back-off, so it is read from our condition or Events.
   */
  private static Optional<StartFailure> earlierPullFailure(Snapshot snapshot, Container container) {
    Stream<StartFailure> fromEvents =
        Stream.of(container.name(), "")
            .flatMap(about -> events(snapshot, PodEvent.Kind.FAILED, about))
            .flatMap(event -> ofPull(container, event.message()).stream());
    return waitingCondition(snapshot, Subject.of(container))
        .filter(timer -> timer.cause().pull() || timer.cause() == Cause.START_ERROR)
        .map(timer -> of(container, timer.cause(), timer.detail()))
        .or(fromEvents::findFirst);
  }

  private static Optional<StartFailure> ofPull(Container container, String message) {
    return KubeletMessageClassifier.ofPull(message).map(cause -> of(container, cause, message));
  }

  /**
   * Mount and sandbox failures appear only in Events. The kubelet sets up both before it pulls any
   * image.
   */
  private static Optional<StartFailure> ofPod(Snapshot snapshot) {
    Pod pod = snapshot.pod();
    boolean pastSandbox =
        pod.condition(Condition.SANDBOX).isPresent()
            || pod.containers().stream()
                .anyMatch(each -> each.state().starts() > 0 || !each.state().preparing())
            || snapshot.events().stream()
                .anyMatch(
                    event -> !event.container().isEmpty() || event.kind() == PodEvent.Kind.PULLING);
    if (pastSandbox) {
      return Optional.empty();
    }
    Instant lastMount = lastTime(snapshot, PodEvent.Kind.MOUNT_FAILED, "");
    return events(snapshot, PodEvent.Kind.SANDBOX_FAILED, "")
        .findFirst()
        .filter(event -> !event.at().isBefore(lastMount))
        .map(event -> of(Cause.SANDBOX_NOT_READY, event.message()))
        .or(() -> ofMounts(snapshot))
        .or(() ->
            waitingCondition(snapshot, Subject.POD)
                // The pod has been scheduled, so its claim exists now.
                .filter(timer -> timer.cause() != Cause.CLAIM_MISSING)
                .map(timer -> of(timer.cause(), timer.detail())));
  }

  /** A mount failure that is much older than the newest one is taken to be resolved. */
  private static Optional<StartFailure> ofMounts(Snapshot snapshot) {
    List<PodEvent> failures = events(snapshot, PodEvent.Kind.MOUNT_FAILED, "").toList();
    return failures.stream()
        .filter(event -> !event.at().plus(MOUNT_RETRY).isBefore(failures.getFirst().at()))
        .map(event -> of(KubeletMessageClassifier.ofMount(event.message()), event.message()))
        .min(Comparator.comparing(StartFailure::cause));
  }

  private static Optional<WaitingCondition> waitingCondition(Snapshot snapshot, Subject subject) {
    return WaitingCondition.all(snapshot.pod())
        .filter(timer -> timer.cause().stuck() && timer.subject().equals(subject.key()))
        .findFirst();
  }

  /** Newest first. */
  static Stream<PodEvent> events(Snapshot snapshot, PodEvent.Kind kind, String container) {
    return snapshot.events().stream()
        .filter(event -> event.kind() == kind && event.container().equals(container))
        .sorted(Comparator.comparing(PodEvent::at).reversed());
  }

  static Instant lastTime(Snapshot snapshot, PodEvent.Kind kind, String container) {
    return events(snapshot, kind, container).findFirst().map(PodEvent::at).orElse(Instant.MIN);
  }
}
