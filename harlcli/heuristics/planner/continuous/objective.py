"""What the simulations seek: novel states until a goal or a gain is found, and then reward."""

from harlcli.jit.struct import Struct

BONUS = 1.5  # as a multiple of what a step must cost, or could gain
DOUBT = 3.0


class Objective(Struct):
    gamma: float
    bonus: float  # for a step into a wholly novel state; a penalty if negative
    doubt: float  # a cost is disbelieved by this times the novelty of its state
    ending_doubt: float
    reach: float  # how far the model extrapolates
    length: int  # of a rollout
    least_step_size: float

    def search(self, stake: float, is_sparse: bool) -> None:
        """Novelty soon wears off, so the values look less far ahead and stay quick to change."""
        self.gamma, self.length, self.least_step_size, self.reach = 0.96, 30, 0.1, 100.0
        self.bonus, self.doubt = BONUS * stake, DOUBT * is_sparse
        self.ending_doubt = self.doubt / 2

    def exploit(self, risk: float, doubts_costs: bool) -> None:
        """Novel states are now avoided, since that is where the model errs."""
        self.gamma, self.length, self.least_step_size, self.reach = 0.987, 18, 0.02, 0.15
        self.bonus, self.doubt, self.ending_doubt = -risk, DOUBT * doubts_costs, 0.0
