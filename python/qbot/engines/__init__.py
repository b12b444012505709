"""The engines that run battles: real Robocode and the simulator, behind one interface."""
