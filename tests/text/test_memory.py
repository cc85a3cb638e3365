from warlex.text.memory import Memo, forget


def test_a_memo_works_out_only_what_it_has_not_been_told():
    asked = []
    memo = Memo(lambda text: asked.append(text) or len(text), most=10)
    memo.update({"reed": 4})
    assert [memo["reed"], memo["sedge"], memo["sedge"]] == [4, 5, 5]
    assert asked == ["sedge"]


def test_a_memo_stays_within_its_size_and_is_forgotten():
    memo = Memo(len, most=2)
    assert [memo[text] for text in ("a", "bb", "ccc")] == [1, 2, 3]
    assert len(memo) <= 2
    forget()
    assert not memo
