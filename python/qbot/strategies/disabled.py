"""The strategies that leave a part of the robot idle."""

from qbot.perception import Enemy, View
from qbot.strategies.strategy import Aim, Drive, Gun, Movement, Radar


class DisabledRadar(Radar):
    name = "disabled"

    def sweep(self, view: View) -> float:
        return 0.0


class DisabledGun(Gun):
    name = "disabled"

    def heading(self, view: View, enemy: Enemy, power: float) -> float:
        return view.obs.gun_heading

    def aim(self, view: View, drive: Drive) -> Aim:
        return Aim()


class DisabledMovement(Movement):
    name = "disabled"

    def drive(self, view: View) -> Drive:
        return Drive()
