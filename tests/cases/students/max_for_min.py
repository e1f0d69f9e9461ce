import numpy as np

from banditscope.engine import Gauge, Step, least_squares, solve_design


class DoubleUntilSure:
    def play(self, bandit):
        shares, size = solve_design(bandit.arms).weights, 32
        while bandit.remaining:
            bandit.pull(np.ceil(size * shares))
            fit = least_squares(bandit)
            z = Gauge("Z", np.nanmax(fit.evidence(fit.leader()).values), threshold=np.log(bandit.horizon))
            yield Step("test", "Z against log T: {z}.", fit, z, z=z)
            if z.holds:
                bandit.pull_arm(fit.leader(), bandit.remaining)
            size *= 2
