import pytest

from benchmarks.evening.__main__ import play


@pytest.mark.slow
def test_a_simulated_evening_of_each_game_has_no_fault_and_few_questions():
    played = list(play(200, "test"))
    assert [each.fault for each in played if each.fault] == []
    assert {each.game for each in played} == {"draconis", "solo", "d20"}
    assert sum(each.asked for each in played) <= 10
