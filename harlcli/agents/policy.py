"""How a learner picks its actions, with whatever advice it has."""

from harlcli.core.advice import Advice
from harlcli.core.agent import Trainable
from harlcli.core.choice import NOISE, TIE, best_actions, best_score, near, pick, pick_best, sample
from harlcli.core.episode import Observation
from harlcli.core.random import Random
from harlcli.core.schedule import Schedule
from harlcli.jit.struct import Mask, Vector, zeros
from harlcli.jit.vector import count, exp, first, padded, total, where


class EpsilonGreedy(Trainable):
    """Acts at random with chance ε, but not under evaluation; otherwise on Q and the advice."""

    epsilon: Schedule
    advice: Advice
    preferences: Vector  # in the latest state
    advised: int  # steps of this trial
    changed: float  # of those, how many would have had another action without the advice

    def __init__(self, epsilon: Schedule, advice: Advice, actions: int) -> None:
        super().__init__(epsilon=epsilon, advice=advice, preferences=zeros(padded(actions)))

    def begin_trial(self) -> None:
        self.epsilon.begin_trial()
        self.advised, self.changed = 0, 0.0

    def select(self, observation: Observation, q: Vector, rng: Random) -> int:
        allowed, advice = observation.allowed, self.advice
        preferences = advice.prefer(observation, q, q)
        self.note(preferences, allowed)
        explores = rng.random() < self.epsilon.value and self.training
        own = pick(allowed, rng) if explores else self.exploit(preferences, q, allowed, rng)
        action = advice.override(observation, q, own)
        if advice.is_counted and not observation.is_last:
            self.advised += advice.was_given()
            if action != own:
                self.changed += 1.0
            elif advice.steers and not explores:
                self.changed += overruled(q, preferences, own, allowed)
        return action

    def note(self, preferences: Vector, allowed: Mask) -> None:
        """Keep what the learner will need to know of the policy in this state."""
        self.preferences = preferences

    def exploit(self, preferences: Vector, q: Vector, allowed: Mask, rng: Random) -> int:
        """The most preferred action. With one lifted and no ties, it is that one or the best by Q,
        and the next step need not wait for a second argmax."""
        if self.advice.steers and count(preferences > q) == 1 and not count(preferences < q):
            best = best_score(q, allowed)
            lead = preferences - best
            tied = (abs(lead) <= TIE * abs(best) + NOISE) | near(q, best, NOISE)
            if count(tied & allowed) == 1:
                ahead = (lead > 0.0) & allowed
                return first(ahead) if count(ahead) else first((q >= best) & allowed)
        return pick_best(preferences, allowed, rng, NOISE)

    def advice_counts(self) -> dict[str, int]:
        advised = {"advised": self.advised} if self.advice.is_counted else {}
        changed = {"changed": round(self.changed)} if self.advice.steers else {}
        return advised | changed | self.advice.advice_counts()

    def expectation(self, q: Vector, allowed: Mask) -> float:
        """Σₐ π(a)·Q(a), in the latest state."""
        epsilon, greedy = self.epsilon.value, best_actions(self.preferences, allowed, NOISE)
        return epsilon * mean(q, allowed) + (1 - epsilon) * mean(q, greedy)


class Softmax(EpsilonGreedy):
    """Samples in proportion to exp(h), for advised preferences h; greedy under evaluation."""

    chances: Vector  # π in the latest state
    earlier_chances: Vector  # and in the one before

    def __init__(self, epsilon: Schedule, advice: Advice, actions: int) -> None:
        super().__init__(epsilon, advice, actions)
        self.chances, self.earlier_chances = zeros(padded(actions)), zeros(padded(actions))

    def exploit(self, preferences: Vector, q: Vector, allowed: Mask, rng: Random) -> int:
        if not self.training:
            return pick_best(preferences, allowed, rng, NOISE)
        return sample(self.chances, allowed, rng)

    def note(self, preferences: Vector, allowed: Mask) -> None:
        weights = where(allowed, exp(preferences - best_score(preferences, allowed)), 0.0)
        self.earlier_chances = self.chances.copy()
        self.chances = weights * (1.0 / total(weights))


def overruled(q: Vector, preferences: Vector, action: int, allowed: Mask) -> float:
    """The chance that the best action by Q, with ties broken at random, is not the preferred."""
    greedy = near(q, best_score(q, allowed), NOISE) & allowed
    if count(greedy) <= 1:
        return 1.0 - bool(greedy[action])
    return count(greedy & ~best_actions(preferences, allowed, NOISE)) / count(greedy)


def mean(values: Vector, among: Mask) -> float:
    return total(where(among, values, 0.0)) / count(among)
