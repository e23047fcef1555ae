"""Slow and obvious twins of trail, as its modules describe it. See naive.py."""

import math
from collections import defaultdict

import numpy as np
from naive import Car, NoAdvice, ties

END = "end"  # the successor of an episode's last move


def trail(settings, world, features, rng):
    kind = SwingUp if isinstance(world, Car) else RealTimePlanner
    return kind(settings, world, features, rng)


class Trail(NoAdvice):
    silence = None  # why it fell silent
    step_cost = 0.0  # the least so far

    def advise(self, path, state, q):
        if self.silence:
            return None
        action = self.best_action(path, state)
        return action if self.step_cost else None

    def observe(self, path, reward, state, done):
        if self.silence:
            return
        if not done:
            self.step_cost = min(self.step_cost or math.inf, -reward)
            if reward >= 0:
                self.silence = "a free step"
        self.learn_step(path, reward, state, done)

    def after_episode(self, path, success):
        if not self.silence:
            self.learn_episode(path, success)


class RealTimePlanner(Trail):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.outcomes = {}  # (state, action): (cost, successor)
        self.shifts = defaultdict(set)  # action: all that it has added to a state
        self.to_go = {}  # of the visited states
        self.prize, self.backups_left, self.known_before, self.ended = 0.0, 0, 0, False

    def learn_step(self, path, reward, reached, done):
        (state, action), successor, self.ended = path[-1], END if done else reached, done
        outcome = math.inf if successor == state else -reward, successor
        if self.outcomes.setdefault((state, action), outcome) != outcome:
            self.silence = "a second outcome"
        elif done:
            self.prize = max(self.prize, reward)
        elif successor != state:
            self.shifts[action].add(tuple(np.subtract(successor, state)))

    def learn_episode(self, path, success):
        if not success and len(self.outcomes) == self.known_before:
            self.silence = "nothing left to try"
        self.known_before, self.ended = len(self.outcomes), False

    def by_way_of(self, state, action):
        """The cost to go, and the visited state that comes next, if any does."""
        if (state, action) in self.outcomes:
            cost, successor = self.outcomes[state, action]
            if successor == END:
                return cost + self.prize, None
            return cost + self.to_go[successor], successor
        if len(self.shifts[action]) == 1:
            guess = tuple(np.add(state, *self.shifts[action]))
            if guess in self.to_go:
                return self.step_cost + self.to_go[guess], guess
        return 0.0, None

    def back_up(self, state):
        """Returns the state that the cheapest action leads to."""
        ways = [self.by_way_of(state, action) for action in self.world.allowed(state)]
        self.to_go[state], successor = min(ways, key=lambda way: way[0])
        return successor

    def plan(self, state):
        self.backups_left += 16
        before, ahead = dict(self.to_go), self.back_up(state)
        while self.to_go != before and self.backups_left > 0:
            before = dict(self.to_go)
            for _ in range(min(100, self.backups_left)):
                if ahead:
                    ahead = self.back_up(ahead)
                    self.backups_left -= 1
            ahead = self.back_up(state)
            self.backups_left -= 1

    def best_action(self, path, state):
        if self.ended:
            return None
        self.to_go.setdefault(state, 0.0)
        self.plan(state)
        gains = [-self.by_way_of(state, action)[0] for action in range(self.world.actions)]
        return self.rng.pick(ties(gains, self.world.allowed(state)))


class SwingUp(Trail):
    """For the car, whose steps all cost the same."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.probes = [None, None]
        for action in range(1, self.world.actions):
            self.probes += [action, 0] * 6
        self.changes = defaultdict(list)  # action: changes of velocity on switching to it from 0
        self.inertia = 0.0
        self.pushes = None  # a row per action
        self.to_go = {}  # by tile
        self.episodes = self.successes = self.strikes = self.usual_steps = 0
        self.overruled = 0  # how often the costs to go won over the prior

    def learn_step(self, path, reward, state, done):
        if not self.probes:
            return
        if len(path) > 1:
            (first, earlier), (second, later) = path[-2:]
            velocity = np.subtract(state, second)
            change = velocity - np.subtract(second, first)
            self.inertia += velocity**2 - change**2
            if earlier == 0 != later:
                self.changes[later].append(change)
            if later == 0 != earlier:
                self.changes[earlier].append(-change)
        self.probes.pop(0)
        if not self.probes and max(self.inertia) <= 0:
            self.silence = "no inertia"
        elif not self.probes:
            means = np.zeros((self.world.actions, len(state)))
            for action, changes in self.changes.items():
                means[action] = np.mean(changes, axis=0)
            centred = means - means.mean(axis=0)
            tile_width = (self.world.high - self.world.low) / (self.features.tiles - 1)
            self.pushes = 0.3 * centred / abs(centred / tile_width).max()

    def best_action(self, path, state):
        if not path:
            self.entered, self.idle_steps, self.stalled = set(), 0, False
        if self.probes:
            return self.probes[0]

        tiles = set(self.features.active(state))
        self.idle_steps = self.idle_steps + 1 if tiles <= self.entered else 0
        self.entered |= tiles
        self.stalled |= self.idle_steps > max(40, self.usual_steps)
        if self.stalled:
            return None

        outward = self.rng.pick(ties(self.pushes @ self.away([*(s for s, _ in path), state])))
        if self.successes < 10:
            return outward
        savings = [self.saving(state, tuple(state + push)) for push in self.pushes]
        savings[outward] += 3
        action = self.rng.pick(ties(savings))
        self.overruled += action != outward
        return action

    def away(self, states):
        """The latest state's distance from the first, over each dimension's recent spread."""
        distances = np.subtract(states, states[0])
        spread = 0.97 ** np.arange(len(states)) @ distances[::-1] ** 2
        return [d / s if s else 0.0 for d, s in zip(distances[-1], spread, strict=True)]

    def saving(self, here, there):
        pairs = zip(self.features.active(here), self.features.active(there), strict=True)
        seen = self.to_go
        return np.mean([seen[a] - seen[b] if a in seen and b in seen else 0 for a, b in pairs])

    def learn_episode(self, path, success):
        self.episodes += 1
        self.strikes += self.stalled or not success
        if self.strikes > self.episodes / 4:
            self.silence = "too many strikes"
        if not success:
            return
        self.successes += 1
        self.usual_steps += (len(path) - 1 - self.usual_steps) / min(self.successes, 10)
        target = 1.0
        for state, _ in reversed(path[:-1]):
            tiles = self.features.active(state)
            estimate = np.mean([self.to_go.setdefault(tile, target) for tile in tiles])
            for tile in tiles:
                self.to_go[tile] += 0.1 * (target - estimate)
            target = 1 + 0.9 * target + 0.1 * estimate
