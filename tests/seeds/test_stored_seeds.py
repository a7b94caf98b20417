from pathlib import Path

from seedsort.seeds import Category, as_seeds


def test_a_seeds_file_of_the_first_release_opens_whole():
    assert as_seeds(Path(__file__).parent.parent / "stored" / "v1" / "seeds.yaml").categories == (
        Category("late flight"),
        Category("lost luggage", ("bag", "baggage claim")),
        Category("refund", ("money back", "no", "401"), ("subscription",), ("refund", "money"), ("They kept my fare",)),
        Category("staff", children=(Category("cabin crew", ("attendant",)), Category("gate agent"))),
        Category("other"),
    )
