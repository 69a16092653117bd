"""Model-written texts that the decision model was not fitted to."""

from checker.engine.figures import Counter

RIVER_IN_ENGLISH = (
    "The ecological restoration of urban rivers cannot rely only on dredging and hardened banks. Restoring shallows, "
    "deep pools and a winding channel makes the speed of the flow vary, which provides different habitats for fish "
    "and bottom-dwelling animals. Keeping a vegetation buffer of a certain width along the banks can also intercept "
    "the sediment, nitrogen and phosphorus brought by rainwater, and reduce the eutrophication of the water."
)
RIVER_HONEST = (
    "我市的城市河道治理始于二〇一五年，最初的目标是消除黑臭水体。截污管网建成以后，水质已经从劣五类提高到四类。"
    "下一步的生态修复由水务局牵头，资金来自专项债券，沿岸居民也被邀请担任民间河长，每周巡查一次。"
)
BEES_REVISED = (
    "When a honeybee has discovered a good patch of flowers, she goes back to the hive and performs a dance on the "
    "comb. The other bees learn the direction of the food, relative to the sun, from the angle of her run, while its "
    "duration shows how far they have to fly."
)
BEES_HONEST = (
    "Honeybees communicate by the waggle dance, which Karl von Frisch decoded in the 1940s. A forager moves in a "
    "figure of eight in the dark hive while others follow with their antennae. Scent matters too, because she "
    "carries the smell of the flowers that she visited."
)


def ratio(text, findings):
    return Counter(text, [(0, len(text))]).share((match.start, match.end) for match in findings.matches)
