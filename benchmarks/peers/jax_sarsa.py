"""The JAX peer: dense true online SARSA(λ) on gymnax's Mountain Car, 100 seeds under `vmap`.

Prints its step rate, without compilation, as JSON.
"""

import json
import time

import gymnax
import jax
import jax.numpy as jnp

SEEDS, STEPS = 100, 10_000
TILES, LAYERS, ACTIONS = 10, 10, 3
ALPHA, DECAY, EPSILON = 0.5 / LAYERS, 0.9, 0.025
LOW, HIGH = jnp.array([-1.2, -0.07]), jnp.array([0.6, 0.07])

env, params = gymnax.make("MountainCar-v0")
params = params.replace(max_steps_in_episode=1000)


def active_rows(observation, offsets):
    cells = ((observation - LOW) * (TILES - 1) / (HIGH - LOW) + offsets).astype(jnp.int32)
    cells = jnp.clip(cells, 0, TILES - 1)
    return jnp.arange(LAYERS) * TILES**2 + cells[:, 0] * TILES + cells[:, 1]


def choose(q, noise):
    scores = jnp.where(noise[0] < EPSILON, 0.0, q)
    return jnp.argmax(jnp.where(scores == scores.max(), noise[1:], -1.0))


def trial(key):
    offset_key, reset_key, noise_key, step_key = jax.random.split(key, 4)
    offsets = jax.random.uniform(offset_key, (LAYERS, 2))

    def step(carry, inputs):
        weights, traces, q_old, state, rows, action = carry
        step_key, noise = inputs
        observation, state, reward, *ended, _ = env.step(step_key, state, action, params)
        done = jnp.any(jnp.array(ended))
        next_rows = active_rows(observation, offsets)
        values = weights[next_rows].sum(axis=0)
        next_action = choose(values, noise)
        q, q_next = weights[rows, action].sum(), jnp.where(done, 0.0, values[next_action])
        dutch = 1 - ALPHA * DECAY * traces[rows, action].sum()
        traces = (DECAY * traces).at[rows, action].add(dutch)
        weights = weights + ALPHA * (reward + q_next - q_old) * traces
        weights = weights.at[rows, action].add(-ALPHA * (q - q_old))
        traces = jnp.where(done, 0.0, traces)
        return (weights, traces, q_next, state, next_rows, next_action), done

    observation, state = env.reset(reset_key, params)
    table = jnp.zeros((LAYERS * TILES**2, ACTIONS))
    start = (table, table, 0.0, state, active_rows(observation, offsets), 1)
    inputs = jax.random.split(step_key, STEPS), jax.random.uniform(noise_key, (STEPS, 1 + ACTIONS))
    return jax.lax.scan(step, start, inputs)[1].sum()


if __name__ == "__main__":
    keys = jax.random.split(jax.random.key(0), SEEDS)
    run = jax.jit(jax.vmap(trial)).lower(keys).compile()
    began = time.perf_counter()
    episodes = int(run(keys).sum())
    seconds = time.perf_counter() - began
    steps = SEEDS * STEPS
    print(json.dumps({"steps_per_second": steps / seconds, "steps_per_episode": steps / episodes}))
