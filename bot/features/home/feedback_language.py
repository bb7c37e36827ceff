"""The menu with which a student chooses the language of their feedback."""

from bot.features.home.ids import HomeAction
from bot.jobs.names import SharedJob
from bot.slack import inputs
from bot.slack.blocks import Block, section
from bot.slack.markup import md
from bot.slack.router import Act, Router
from storage.records.preferences import Preferences

_ENGLISH = "English"
# Each by its English name, which is stored and goes into the prompts, and by its own.
LANGUAGES = {
    _ENGLISH: _ENGLISH,
    "Arabic": "العربية",
    "Bengali": "বাংলা",
    "Simplified Chinese": "简体中文",
    "Traditional Chinese": "繁體中文",
    "Dutch": "Nederlands",
    "French": "Français",
    "German": "Deutsch",
    "Hindi": "हिन्दी",
    "Indonesian": "Bahasa Indonesia",
    "Italian": "Italiano",
    "Japanese": "日本語",
    "Korean": "한국어",
    "Persian": "فارسی",
    "Polish": "Polski",
    "Portuguese": "Português",
    "Russian": "Русский",
    "Spanish": "Español",
    "Swahili": "Kiswahili",
    "Tagalog": "Tagalog",
    "Thai": "ไทย",
    "Turkish": "Türkçe",
    "Ukrainian": "Українська",
    "Urdu": "اردو",
    "Vietnamese": "Tiếng Việt",
}


def register(router: Router) -> None:
    router.click(HomeAction.FEEDBACK_LANGUAGE, _choose)


def language_menu(chosen: str) -> Block | None:
    menu = inputs.choice(LANGUAGES, chosen or _ENGLISH) | {"action_id": str(HomeAction.FEEDBACK_LANGUAGE)}
    return section(md("*Feedback in*\nYour next reviews, and the answers to your questions about them."), menu)


def _choose(act: Act) -> None:
    [language] = act.values
    chosen = language if language in LANGUAGES and language != _ENGLISH else ""
    act.bot.db.put(Preferences(id=act.user, owner=act.user, feedback_language=chosen))
    act.enqueue(SharedJob.REFRESH_HOME)
