"""Plans a path around a thin rod with OMPL, which asks carom about states and whole motions."""

from pathlib import Path

from ompl import base, geometric, util

import carom

robot = carom.Robot.load(Path(__file__).parent / "robots/arm.urdf")
world = carom.load_scene(Path(__file__).parent / "robots/cell.json")
count = len(robot.joint_names)


class ProvedMotions(base.MotionValidator):  # type: ignore[misc]
    def checkMotion(self, start: base.State, end: base.State) -> bool:  # noqa: N802
        return bool(robot.motion_free(start[0:count], end[0:count], world))


util.setLogLevel(util.LOG_WARN)
space = base.RealVectorStateSpace(0)
for lower, upper in robot.limits:
    space.addDimension(lower, upper)
setup = geometric.SimpleSetup(space)
information = setup.getSpaceInformation()
setup.setStateValidityChecker(lambda state: not robot.collides(state[0:count], world))
information.setMotionValidator(ProvedMotions(information))
setup.setPlanner(geometric.RRTConnect(information))

start, goal = space.allocState(), space.allocState()
start[0:count], goal[0:count] = [-1, 0.7, 1, 1, 0], [1, 0.7, 1, 1, 0]
setup.setStartAndGoalStates(start, goal)
setup.solve(60.0)
if not setup.haveExactSolutionPath():
    raise SystemExit("no path was found")
print(*robot.joint_names, sep=",")
for state in setup.getSolutionPath().getStates():
    print(*state[0:count], sep=",")
