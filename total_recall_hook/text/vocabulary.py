"""Word lists for naming. All are in lower case, and the English ones are singular."""

from total_recall_hook.text.words import STOP_WORDS


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


EMPTY = STOP_WORDS | word_set("""
    rule guideline guide guidance convention standard instruction practice best note important critical
    mandatory required misc miscellaneous additional introduction quick tip reference claudemd agentsmd md mdc
    always never must dont avoid prefer use using used how what when where why which who i we you your our
    they them their there here if then else also etc eg ie vs via per like without within instead
    explanation thing remember
""")
"""Words that say nothing about a subject, even in its title."""

FILLER = EMPTY | word_set("""
    principle overview general global common core key project summary example context readme
""")
"""`EMPTY`, and the words that say something only beside another, as in "core layer"."""

FOREIGN_EMPTY = word_set("""
    regras diretrizes convenções padrões instruções guia gerais reglas directrices convenciones pautas normas
    instrucciones guía generales règles consignes générales regeln richtlinien konventionen anweisungen
    allgemeine regole convenzioni istruzioni generali richtlijnen zasady wytyczne правила
    руководство соглашения рекомендации общие 규칙 가이드 가이드라인 지침 컨벤션
""")
"""The words for "rules" and "general" in other languages."""

AGENT_NAMES = word_set("""
    ai assistant agent claude code coding copilot cursor gemini github kiro memory steering
""")
"""A title with only these words names its reader, and not its subject."""

PLAIN_NOUNS = word_set("value file code line name list number description result user")
"""Nouns that are too common to pick out of prose, but are kept in a name that the author gave."""

WEAK = PLAIN_NOUNS | word_set("""
    add allow apply ask become begin break bring call change check choose come consider contain create
    declare define delete depend describe edit ensure explain fail find fix follow get give go goes happen
    hold implement include keep know leave let live look make mean mention miss move need pass provide put
    read remove replace require return run say see send set show skip start stay stop take tell throw try
    turn understand update verify want work write cannot cant doesnt isnt wont exist forbid
    able actual again already another appropriate bad based clear correct current default different direct
    else empty enough even exact explicit false first full good high large last least less long low main
    many much multiple necessary new next non now null old once one optional possible proper rather real
    right second separate several short simple single small specific still sure three true two up down
    well whether whole wrong invalid valid yes across along around since unless upon inside outside
    everything anything nothing something itself case way time step item part
    purpose detail usage src lib http www com org foo todo kb mb gb ms
""")
"""Verbs, adjectives and vague nouns. They may stand in a title, but are not picked out of prose."""

HEADS = word_set("""
    architecture configuration design gotcha handling management pattern policy process safety setup
    strategy structure style system workflow
""")
"""Head nouns, which end a name, so that an added word goes before them."""

ACTIVITIES = HEADS | word_set("debugging development documentation test testing troubleshooting")
"""Nouns that go last when a title opens with them: "Testing: payments" is "payments testing"."""

TECHNOLOGIES = word_set("""
    android angular ansible astro aws azure bash bazel bun c# c++ cargo celery cloudflare cmake convex css
    cypress dart deno django docker docusaurus dotnet drizzle elasticsearch electron elixir eslint expo
    fastapi firebase flask flutter flyway git go gradle graphql grpc haskell helm ios java javascript jest
    junit kafka kotlin kubernetes laravel linux macos maven minitest mkdocs mongodb msbuild mysql nestjs
    nextjs nginx nodejs npm nuxt openapi php playwright pnpm poetry postgres postgresql powershell prisma
    protobuf pydantic pytest
    python pytorch rails react redis redux rspec ruby ruff rust scala sentry spring sql sqlalchemy sqlite
    storybook stripe supabase svelte swift swiftui symfony tailwind tauri terraform typescript unity uv vite
    vitest vue webpack xcode xunit yarn zod zustand
""")
"""Names that go in front: "jest testing", not "testing jest"."""

_EXTENSIONS = """
    bash:sh c#:cs,csharp c++:cpp,hpp css:css dart:dart elixir:ex,exs go:go java:java javascript:js,mjs
    kotlin:kt php:php powershell:ps1 python:py react:jsx,tsx ruby:rb rust:rs scala:scala sql:sql svelte:svelte
    swift:swift terraform:tf typescript:ts vue:vue
"""
LANGUAGES = {
    extension: entry.split(":")[0]
    for entry in _EXTENSIONS.split()
    for extension in entry.split(":")[1].split(",")
}
"""The language for each file extension or code block tag."""
