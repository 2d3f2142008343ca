package dev.lastcall.cli.history;

import static dev.lastcall.cli.history.Actions.action;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lastcall.core.record.ActionRecord;
import dev.lastcall.core.record.Decision;
import dev.lastcall.core.record.Entry;
import dev.lastcall.core.record.Outcome;
import dev.lastcall.core.record.Records;
import dev.lastcall.core.record.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static Entry swap(String pod, int hour, Outcome outcome) {
    return action(pod, hour, Step.SWAP, outcome, null);
  }

  @Test
  void aStepsDecisionStartAndOutcomeAreOneLine() throws Exception {
    List<Entry> entries = new ArrayList<>();
    for (byte[] record : Actions.ofFirstRelease("decisions")) {
      entries.add(Records.decision(record));
    }
    for (byte[] record : Actions.ofFirstRelease("actions")) {
      entries.add(Records.action(record));
    }
    entries.sort(Comparator.comparing(Entry::at));

    assertThat(new Timeline(false).essentials(entries))
        .filteredOn(entry -> entry.step() != Step.NONE)
        .map(entry ->
            entry instanceof ActionRecord action
                ? action.step() + " " + action.outcome()
                : "decision")
        .containsExactly("mark done", "quit done");
  }

  @Test
  void aDeferralThatRepeatsIsShownOnceForEachPod() {
    Entry first = swap("a", 1, Outcome.DEFERRED);
    Entry other = swap("b", 2, Outcome.DEFERRED);
    Entry done = swap("a", 4, Outcome.DONE);
    assertThat(
            new Timeline(false)
                .essentials(List.of(first, other, swap("a", 3, Outcome.DEFERRED), done)))
        .containsExactly(first, other, done);
  }

  @Test
  void aStepWithNoOutcomeIsShownUnlessOneMayFollow() {
    List<Entry> started = List.of(swap("a", 1, Outcome.STARTED));
    assertThat(new Timeline(false).essentials(started)).isEqualTo(started);
    assertThat(new Timeline(true).essentials(started)).isEmpty();
  }

  @Test
  void followingRemembersWhatItHasShown() {
    Timeline timeline = new Timeline(true);
    assertThat(timeline.essentials(List.of(swap("a", 1, Outcome.DEFERRED)))).hasSize(1);
    assertThat(timeline.essentials(List.of(swap("a", 2, Outcome.DEFERRED)))).isEmpty();
  }

  @Test
  void theEndOfAHangIsShownOnceAndOnlyIfLastcallDidNotEndThePod() {
    Entry decision = Decision.noLongerHung("a", "team", "a", null, Actions.hour(1));
    assertThat(new Timeline(false).essentials(List.of(decision, Actions.noLongerHung("a", 1))))
        .containsExactly(decision);
    Entry done = swap("a", 2, Outcome.DONE);
    assertThat(new Timeline(false).essentials(List.of(decision, done))).containsExactly(done);
  }
}
