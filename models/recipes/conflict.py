"""Four wishes, of which two clash. Give each a name, and the answer says which."""

import ktsat


def wishes() -> ktsat.Model:
    model = ktsat.build_model("6x6")
    add, step = model.cp_model.add, model.step
    add(step("a1") == 1).with_name("begin in a corner")
    add(step("c3") >= 30).with_name("the middle late")
    add(step("f6") <= 4).with_name("the far corner at once")
    add(step("a6") < step("f1")).with_name("left before right")
    return model


if __name__ == "__main__":
    print(ktsat.solve(wishes()))
