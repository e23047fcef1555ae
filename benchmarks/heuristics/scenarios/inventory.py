"""Order stock against random demand, with a charge for each delivery."""

from harlcli.plugin import Scenario

SHELF = 20


class Inventory(Scenario):
    """State: the stock. Actions: order 0, 3, 6, 9 or 12. Only the time limit ends an episode."""

    actions = 5
    bounds = (range(SHELF + 1),)
    max_steps = 30

    def start(self, state, rng):
        state[0] = rng.below(6)

    def step(self, state, action, rng):
        ordered = 3 * action
        stock = min(state[0] + ordered, SHELF)
        sold = min(stock, rng.below(4) + rng.below(4))
        state[0] = stock - sold
        return 3.0 * sold - ordered - 4.0 * (ordered > 0) - 0.15 * state[0], False
