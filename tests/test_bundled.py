import pytest

from banditscope.engine import load_scenario
from banditscope.engine.inputs.scenario import bundled_names
from banditscope.engine.studies.outcomes import play_seeds


@pytest.mark.parametrize("name", bundled_names())
def test_no_algorithm_is_in_its_best_or_worst_tenth_on_the_bundled_seed(name):
    scenario = load_scenario(name)
    runs = 20 if scenario.instance.changing and scenario.instance.has_known_sets else 100  # those are slow
    for slot in range(len(scenario.algorithms)):
        regrets = play_seeds(scenario, slot, range(runs)).regret
        own = regrets[scenario.seed]
        assert min((regrets <= own).sum(), (regrets >= own).sum()) >= runs / 10, scenario.labels[slot]
