"""The benchmark sets, their groups, and the source folds that keep the label model's scores out of sample."""

SUITE = ["searchsnippets", "reuters10", "agnews", "huff10", "huff_swpb", "huff_ecmc"]
SUITE += ["crisis6", "stackoverflow", "biomedical", "banking77", "clinc150", "airline"]
FIELD = ["nhs_themes", "job_titles", "it_tickets", "nyt_headlines", "food_recalls", "covid_questions"]
FIELD += ["bill_titles", "stressors"]
TONE = ["tweet_sentiment", "review_sentences", "sms_spam", "tweet_emotion", "sst2", "course_tone", "app_reviews"]
TONE += ["github_issues", "financial_phrasebank", "trec"]
MULTI_LABEL = ["anes_problems", "nhs_fft", "semeval14_restaurants", "oats_hotels", "nlupp_banking"]
MULTI_LABEL += ["disaster_messages", "anes_attacks", "mams", "oats_coursera", "nlupp_hotels", "goemotions"]
MULTI_LABEL += ["anes_parties", "semeval16_laptops", "happy_moments", "sentihood"]
OTHER_LANGUAGES = ["sib200_de", "thucnews_zh", "headlines_fr", "tweet_sentiment_de"]
GROUPS = {"the suite": SUITE, "field": FIELD, "tone": TONE}

# The name prefixes of each fold's sets. All sets from one source are in one fold.
FOLD_PREFIXES = [
    "huff stackoverflow nhs food_recalls sst2 github_issues nlupp sentihood sib200",
    "searchsnippets crisis6 banking77 bill_titles nyt_ tweet_ semeval mams happy_moments",
    "reuters10 biomedical airline job_titles stressors app_reviews sms_spam financial anes disaster thucnews",
    "agnews clinc150 newsgroup it_tickets covid review_sentences trec course_tone oats hotel goemotions headlines",
]


def get_fold(set_name):
    return next(fold for fold, prefixes in enumerate(FOLD_PREFIXES) if set_name.startswith(tuple(prefixes.split())))
