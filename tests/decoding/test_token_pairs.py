from ner_reasoning.decoding.token_pairs import pair_numbers


def test_a_pair_has_one_number_wherever_it_stands_and_in_either_script():
    tai_wan, wan_tai, again, last = pair_numbers(list("台湾台湾"))
    assert tai_wan == again == pair_numbers(list("臺灣人"))[0]
    assert len({tai_wan, wan_tai, last}) == 3


def test_the_numbers_are_those_that_saved_models_were_trained_with():
    assert pair_numbers(["北", "京", "Oslo"]) == [19655, 49508, 69151]
