"""Value iteration in a counted model, in which states share what an action does.

A pair's prediction is its own n outcomes and κ outcomes' worth of the shared effects. κ follows the
gradient of the likelihood, so it falls toward 0 in a deterministic task and rises on a slippery
floor. A state that the effects aim at and never reach comes to count as blocked.

While the rewards are all alike and no goal has been found, the planner visits every state that it
can reach. After that, the chance that it gives to a surprise falls with the number of pairs tried,
and rises while it tries nothing new. Noisy rewards add a bonus that shrinks with the tries. The
search also ends after two episodes if no known way keeps up the best reward of a step.
"""
