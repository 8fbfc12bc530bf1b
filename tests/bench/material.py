"""The words, file types and newsletter markup that a corpus is made of."""

COMMON = """the to and of a in for you is that on we with this it be your have will are at as from
our can not if or by please but all about new more an so has was would out up time next week
meeting thanks team update order project review today account report work call send need know
plan invoice price delivery schedule draft budget contract offer travel booking payment question
release customer change issue design summary agenda notes friday monday morning office""".split()
FOREIGN = {
    "de": """und die der für über Grüße Rechnung möchte nächste Woche Büro Änderung Straße können
    Bestätigung vielen Dank Termin Prüfung später Größe zurück Verträge natürlich""".split(),
    "ru": """и в не на что спасибо встреча договор счёт завтра пожалуйста отчёт проект неделя
    вопрос оплата доставка письмо работа время документы привет сегодня решение""".split(),
    "ja": """会議 の を に は 請求書 ありがとうございます 来週 資料 確認 お願いします 予定 契約
    送付 本日 担当 です 変更 注文 配送 連絡 報告 について""".split(),
}
LEGACY_CHARSET = {"de": "iso-8859-1", "ru": "koi8-r", "ja": "iso-2022-jp"}
FIRST = "Anna Ben Chloé David Elena Farid Grace Hiro Ines Jürgen Kira Liam Maya Noah Olga Priya".split()
SYLLABLES = [c + v for c in "bcdfghlmnprstvw" for v in ("a", "e", "i", "o", "u", "an", "er", "il")]
ATTACHMENTS = [
    ("application/pdf", "pdf", b"%PDF-1.7\n"),
    ("image/jpeg", "jpg", b"\xff\xd8\xff\xe0"),
    ("application/zip", "zip", b"PK\x03\x04"),
]
CELL = (
    "font-family:'Helvetica Neue',Helvetica,Arial,sans-serif;font-size:16px;line-height:24px;"
    "color:#333333;mso-line-height-rule:exactly;-webkit-text-size-adjust:100%;padding:12px 24px"
)
TABLE = (
    '<table role="presentation" width="100%" cellpadding="0" cellspacing="0" border="0" '
    'style="border-collapse:collapse;mso-table-lspace:0pt;mso-table-rspace:0pt;max-width:600px">'
)
CSS = "\n".join(
    f"@media only screen and (max-width:{480 + 8 * i}px){{.col-{i}{{width:100%!important;"
    f"display:block!important;padding:{i}px!important}}}}"
    for i in range(24)
)
