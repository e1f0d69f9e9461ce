import pytest

from banditscope.engine import load_scenario
from banditscope.engine.inputs.scenario import bundled_names
from banditscope.engine.studies.outcomes import play_seeds


def regret_of(scenario, slot, seed):
    return play_seeds(scenario, slot, range(seed, seed + 1)).regret.item()


@pytest.mark.parametrize("name", bundled_names())
def test_no_algorithm_is_in_its_best_or_worst_tenth_on_the_bundled_seed(name):
    scenario = load_scenario(name)
    runs = 20 if scenario.instance.changing and scenario.instance.has_known_sets else 100  # those are slow
    for slot in range(len(scenario.algorithms)):
        own = regret_of(scenario, slot, scenario.seed)
        no_worse = no_better = 0
        for seed in range(runs):
            regret = regret_of(scenario, slot, seed)
            no_worse, no_better = no_worse + (regret <= own), no_better + (regret >= own)
            if min(no_worse, no_better) >= runs / 10:  # the other seeds can only add to both
                break
        assert min(no_worse, no_better) >= runs / 10, scenario.labels[slot]
