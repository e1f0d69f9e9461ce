"""AP-UCB and its two halves, against the paper's listing played a round at a time."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import DEMO, play, random_instance, spy_on

from banditscope.engine import Instance, load_scenario, run
from banditscope.engine.algorithms.compiled.compiler import warming_up
from banditscope.engine.estimation.prior import prior_for
from banditscope.engine.problem.bandit import Bandit
from banditscope.engine.problem.ledger import sample_times
from banditscope.engine.problem.simulator import Simulator


def log_det(matrix):
    return np.linalg.slogdet(matrix)[1]


def plain_plan(instance, start, stop, frozen, moment, radius, gram, within):
    inverse, arms = np.linalg.inv(frozen), []
    while within(gram) and start + len(arms) < stop:
        x = instance.arms_in(start + len(arms))
        arms.append(int((x @ inverse @ moment + radius * np.sqrt(np.einsum("ij,jk,ik->i", x, inverse, x))).argmax()))
        gram = gram + np.outer(x[arms[-1]], x[arms[-1]])
    return arms, gram


def recorded_batches(monkeypatch, instance):
    """A function that gives the next batch's arms and its Σ x·reward."""
    calls, played = (spy_on(monkeypatch, "pull_sequence" if instance.changing else "pull_arm"), iter(range(10**6)))

    def next_batch(t):
        arguments, paid = calls[next(played)]
        if not instance.changing:
            return [arguments[0]] * paid[0], instance.arms_in(0)[arguments[0]] * paid[1]
        arms = arguments[0][: len(paid)].tolist()
        return arms, sum(instance.arms_in(t + i)[arm] * paid[i] for i, arm in enumerate(arms))

    return next_batch


@pytest.mark.parametrize("rounds", [None, 3000])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("algorithm", ["ap-ucb", "phase-wise-ucb", "rs-oful"])
def test_arms_and_gauges_equal_the_listing_played_plainly(monkeypatch, algorithm, seed, rounds):
    instance, horizon, ridge = random_instance(seed, 4, 3, rounds=rounds), 200, 2 * np.eye(3)
    next_batch = recorded_batches(monkeypatch, instance)
    settings = {"ap-ucb": "alpha=0.6,beta=1.3,E=2", "phase-wise-ucb": "alpha=0.6", "rs-oful": "radius=1.3,growth=2"}
    result = run(instance, f"{algorithm}:{settings[algorithm]},lambda=2", horizon=horizon, seed=seed)
    gauges = iter(g for frame in result for g in frame.gauges if g.key in frame.fresh and not g.pending)

    def check(name, value, threshold):
        gauge = next(gauges, None)
        if len(result.frames) < 320 or t < 40:  # later frames of a long run are only checkpoints
            assert (gauge.key, gauge.value, gauge.level) == (name, pytest.approx(value), pytest.approx(threshold))

    t, last, last_moment, everything, moment = 0, ridge, np.zeros(3), ridge, np.zeros(3)
    while t < horizon:
        independent = algorithm != "rs-oful"
        if independent:
            stop, old = 3000 if algorithm == "ap-ucb" else horizon, np.linalg.inv(last)
            arms, new = plain_plan(
                instance, t, stop, last, last_moment, 0.6, ridge, lambda b, o=old: np.trace(o @ b) <= 4.5
            )
            check("trace", np.trace(old @ new), 4.5)
        if algorithm == "ap-ucb":
            check("det", log_det(new) - log_det(last), 3 * np.log(1.2))
            independent = np.linalg.det(new) >= np.linalg.det(1.2 * last)
        if not independent:
            limit = 2 * np.linalg.det(everything)
            arms, new = plain_plan(
                instance, t, horizon, everything, moment, 1.3, everything, lambda b, m=limit: np.linalg.det(b) <= m
            )
            check("det-growth", log_det(new) - log_det(everything), np.log(2))
        pulled, paid = next_batch(t)
        assert pulled == arms[: horizon - t]
        if independent:
            last, last_moment = new, paid
        t, moment, everything = t + len(arms), moment + paid, everything + new - ridge if independent else new


@pytest.mark.parametrize("name", ["chu", DEMO, "random-k9-d5"])
@pytest.mark.parametrize("seed", range(5))
def test_lemma_4_2(name, seed):
    scenario = load_scenario(name)
    result, d = run(scenario, "ap-ucb", seed=seed, lambda_=1), scenario.instance.dimension
    room = np.log1p(scenario.horizon * scenario.instance.contexts.longest**2 / d)
    last = result.frames[-1]
    cut = last.key == "adaptive" and last.readings["det-growth"].holds
    assert last.readings["independent"].limit.value == pytest.approx(room / np.log(1.2))
    assert last.readings["adaptive"].limit.value == pytest.approx(d * room / np.log(5))
    assert result.phases["independent"] <= room / np.log(1.2)
    assert result.phases["adaptive"] - cut <= d * room / np.log(5)
    assert sum(result.phases.values()) == result.batches


@pytest.mark.parametrize("name", ["chu", DEMO])
@pytest.mark.parametrize("horizon", [5, 30, 333, 2000])
def test_the_run_to_t_is_the_start_of_the_run_to_2t(monkeypatch, name, horizon):
    calls, sequences = spy_on(monkeypatch, "pull_sequence" if name == "chu" else "pull_arm"), []
    for rounds in (horizon, 2 * horizon):
        calls.clear()
        run(name, "ap-ucb:alpha=0.5,beta=1.1", horizon=rounds, seed=horizon)
        batches = [arguments[0] if name == "chu" else [arguments[0]] * paid[0] for arguments, paid in calls]
        sequences.append(np.concatenate(batches)[:horizon].tolist())
    assert sequences[0] == sequences[1]


def test_chu_has_two_independent_phases_and_then_adaptive_ones():
    runs = [run("chu", "ap-ucb", seed=seed) for seed in range(15)]
    kinds = [[frame.key for frame in result if frame.key in result.phases] for result in runs]
    assert sum(phases[:3] == ["independent", "independent", "adaptive"] for phases in kinds) >= 12
    assert 14 <= np.median([result.phases["adaptive"] for result in runs]) <= 18


def test_a_discarded_plan_is_a_frame_and_not_a_batch():
    result = run("chu", "ap-ucb")
    index = result.find("discard")
    before, discarded = result.frames[index - 2], result.frames[index]
    assert (discarded.t, discarded.batch, discarded.truth.regret) == (before.t, before.batch, before.truth.regret)
    assert not discarded.readings["det"].holds


def test_default_radii_follow_theorem_4_1():
    result = run(DEMO, "ap-ucb")
    radii = [result.frames[result.find(key)].readings["radius"].value for key in ("plan", "adapt")]
    assert radii == pytest.approx([2 * np.sqrt(np.log(6e8)) + 1, np.sqrt(6 * np.log(1e8)) + 1])


def test_without_the_determinant_test_phases_stay_short():
    assert play("phase-wise-ucb", load_scenario(DEMO).instance, 2000).finish().batches > 500


@pytest.mark.parametrize("rounds", [None, 30_000])
def test_the_compiled_phases_are_those_of_the_plain_rule(monkeypatch, rounds):
    """With no noise and no ties, both ways must make the very same pulls in the same number of phases."""
    arms = np.random.default_rng(4).normal(size=(4, 3) if rounds is None else (rounds, 4, 3))
    instance, ledgers = Instance(arms, [0.3, -0.2, 0.1], noise=0, assumed_noise=1), []
    for singly in (3, math.inf):
        monkeypatch.setattr("banditscope.engine.algorithms.phased.phase_wise_ucb.PHASES_PLAYED_SINGLY", singly)
        ledgers.append(play("phase-wise-ucb:lambda=1", instance, 11_000).finish())
    quick, plain = ledgers
    assert (quick.pulls.tolist(), quick.batches) == (plain.pulls.tolist(), plain.batches) and plain.batches > 10
    times = np.array(sample_times(11_000), float)
    assert quick.curve.sampled(times).batches.tolist() == plain.curve.sampled(times).batches.tolist()


def test_plain_python_gives_the_same_frames_while_the_compiler_warms_up(monkeypatch):
    usual = [frame.say for frame in run("chu", horizon=150)]
    with warming_up(), ThreadPoolExecutor(1) as other_thread:
        monkeypatch.setattr("banditscope.engine.algorithms.compiled.compiler.compiled", pytest.fail)
        assert [frame.say for frame in other_thread.submit(run, "chu", horizon=150).result()] == usual


@pytest.mark.parametrize("penalty", [None, 0.3])
@pytest.mark.parametrize("rank", [2, 4])
def test_the_priors_trace_is_the_textbooks_for_no_arm_one_arm_and_more(penalty, rank):
    rng = np.random.default_rng(rank)
    arms = rng.normal(size=(6, rank)) @ rng.normal(size=(rank, 4)) * [1, 30, 0.1, 1]
    instance = Instance(arms, rng.normal(size=4))
    prior = prior_for(Bandit(instance.problem(10), Simulator(instance, 10, 0, "any"), 0, "any"), penalty)
    fit, rows = prior.no_data, prior.rows
    for arm, count in zip(arms, [0, 7, 300, 1, 2, 5], strict=True):
        fit, rows = fit.with_arm(arm, count, 0.0), np.vstack((rows, math.sqrt(count) * arm))
        # With V = X'X and V₀ = P'P, tr(V⁻¹·V₀) = ‖P·X⁺‖².
        assert prior.trace_under(fit) == pytest.approx(((prior.rows @ np.linalg.pinv(rows, rtol=1e-12)) ** 2).sum())
