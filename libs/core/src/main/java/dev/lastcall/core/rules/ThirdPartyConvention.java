package dev.lastcall.core.rules;

import dev.lastcall.core.pod.Container;
import dev.lastcall.core.pod.Lists;
import dev.lastcall.core.pod.Pod;
import dev.lastcall.core.text.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Another tool's convention for marking containers as work or sidecars.
 *
 * @param sidecarIf a container that matches one of these is a sidecar
 * @param sidecarsIn annotations that list sidecars
 * @param sidecarPrefix a container is a sidecar if the pod has an annotation whose key is this
 *     prefix followed by the container's name
 * @param mainInLabel the label that names the only work container, if one of {@code mainIf} matches
 */
public record ThirdPartyConvention(
    String name,
    List<ContainerMatcher> sidecarIf,
    List<String> sidecarsIn,
    @Nullable String sidecarPrefix,
    @Nullable String mainInLabel,
    List<ContainerMatcher> mainIf)
    implements Named {

  public boolean namesSidecar(Pod pod, Container container) {
    if (ContainerMatcher.any(sidecarIf, container)) {
      return true;
    }
    Map<String, String> annotations = pod.annotations();
    return !annotations.isEmpty()
        && ((sidecarPrefix != null && annotations.containsKey(sidecarPrefix + container.name()))
            || Lists.any(
                sidecarsIn,
                key ->
                    annotations.containsKey(key)
                        && Text.items(annotations.get(key)).contains(container.name())));
  }

  public boolean namesMain(Pod pod, Container container) {
    return mainInLabel != null
        && container.name().equals(pod.labels().get(mainInLabel))
        && ContainerMatcher.any(mainIf, container);
  }
}
