package dev.lastcall.core.record;

import dev.lastcall.core.text.Text;

/** The next step to take on a pod. */
public enum Step {
  NONE(Action.WAIT),
  /** Post a Warning Event. */
  WARN(Action.WAIT),
  /** Start a timer: a pod condition with the cause and the time. */
  MARK(Action.WAIT),
  /** Clear that condition, because its cause no longer applies. */
  UNMARK(Action.WAIT),
  /** Set the result label on a pod whose work has succeeded, while its sidecars linger. */
  LATCH(Action.WAIT),
  QUIT(Action.TERMINATE),
  EXEC(Action.TERMINATE),
  /** Only in records that 0.1.0 stored. */
  PROBE(Action.TERMINATE),
  SWAP(Action.TERMINATE),
  CONCLUDE(Action.TERMINATE),
  /** Restore the original images of a finished pod's swapped containers. */
  RESTORE(Action.TERMINATE),
  /**
   * Delete a pod's placeholder pod. The actuator does this without a decision from the policy
   * service.
   */
  RELEASE(Action.TERMINATE),
  FAIL(Action.CLEANUP),
  FAIL_JOB(Action.CLEANUP),
  DELETE(Action.CLEANUP),
  FORCE_DELETE(Action.CLEANUP);

  /** The category of a step. */
  public enum Action {
    WAIT,
    TERMINATE,
    CLEANUP;

    @Override
    public String toString() {
      return Text.word(this);
    }
  }

  private final Action action;

  Step(Action action) {
    this.action = action;
  }

  public Action action() {
    return action;
  }

  /** Whether the step stops a container, or fails or deletes the pod. */
  public boolean ends() {
    return action != Action.WAIT && this != RESTORE && this != RELEASE && this != PROBE;
  }

  /** Whether a pod is waiting for the step. */
  public boolean urgent() {
    return ends() || this == LATCH;
  }

  /** Whether the step changes the pod, so that a later snapshot shows its effect. */
  public boolean showsUp() {
    return this != NONE && this != WARN;
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
