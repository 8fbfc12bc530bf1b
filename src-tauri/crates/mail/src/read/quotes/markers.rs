//! The lines with which mail programs introduce quoted and forwarded mail.

/// Bytes of the longest line that can be such a marker.
const MAX_MARKER: usize = 400;
/// Lines of the longest block of quoted headers.
const MAX_HEADER_LINES: usize = 12;

const WROTE: &str = "wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|kirjoitti|napisał|pisze|\
    napsal|írta|yazdı|έγραψε|писал|пишет|写道|寫道|書きました|のメール|작성";
const DATE_OPENERS: &str = "on |am |le |el |il |op |em |den |w dniu |dne ";
const ORIGINAL: &str = "original message|ursprüngliche nachricht|message d'origine|mensaje original|\
    messaggio originale|oorspronkelijk bericht|mensagem original|исходное сообщение|原始邮件|元のメッセージ";
const FORWARDED: &str = "forwarded message|weitergeleitete nachricht|weitergeleiteten nachricht|message transféré|\
    message réexpédié|mensaje reenviado|messaggio inoltrato|doorgestuurd bericht|mensagem encaminhada|\
    пересылаемое сообщение|пересланное сообщение|转发的邮件|転送されたメッセージ|転送メッセージ";
const FROM: &str = "from|von|de|da|van|från|fra|od|от|发件人|寄件者|差出人|보낸 사람";
const SENT: &str = "sent|date|gesendet|datum|envoyé|enviado|enviado el|enviada em|fecha|inviato|data|verzonden|skickat|\
    sendt|wysłano|отправлено|дата|发送时间|寄件日期|送信日時|日付|보낸 날짜";
const SUBJECT: &str = "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|тема|主题|主旨|件名|제목";
const FORWARD_PREFIXES: &str = "fw|fwd|wg|tr|rv|enc|i|doorst|vb|vl|pd|пересл|转发|轉寄|転送|전달";
/// Words with which a writer points into unmarked history, where answers or forwarded mail then stand.
const POINTERS: &str =
    "below|inline|in-line|in red|in blue|in bold|fyi|forwarding|unten|ci-dessous|abajo|ниже";

/// A line without its quote marks.
pub(super) fn unquoted(line: &str) -> &str {
    line.trim_start_matches(['>', ' ', '\t']).trim_end()
}

pub(super) fn is_quoted(line: &str) -> bool {
    line.starts_with('>')
}

/// Whether a subject says that its message forwards another.
///
/// Outlook writes forwarded mail exactly as it writes quoted history, so only the subject tells
/// that such a text must not be folded.
pub fn is_forward(subject: &str) -> bool {
    has_label(subject.trim_start_matches('['), FORWARD_PREFIXES)
}

pub(super) fn starts_forward(line: &str) -> bool {
    mentions(&marker(line), FORWARDED)
}

pub(super) fn points_below(line: &str) -> bool {
    !is_quoted(line) && mentions(&line.to_lowercase(), POINTERS)
}

/// How many of the first lines introduce a quoted message, if any do.
pub(super) fn introduction(lines: &[&str]) -> Option<usize> {
    let first = marker(lines.first()?);
    let is_rule = first.len() >= 8 && first.bytes().all(|byte| matches!(byte, b'_' | b'-'));
    let is_title = first.starts_with('-') && first.ends_with('-') && mentions(&first, ORIGINAL);
    if is_rule || is_title {
        let next = 1 + usize::from(lines.get(1).is_some_and(|line| unquoted(line).is_empty()));
        let headers = header_block(lines.get(next..).unwrap_or_default());
        return headers.map(|length| next + length).or(is_title.then_some(1));
    }
    header_block(lines).or_else(|| attribution(&first, lines.get(1).copied()))
}

/// "On Monday, Ann wrote:", which may be wrapped onto a second line.
fn attribution(first: &str, second: Option<&str>) -> Option<usize> {
    let has_digit = |line: &str| line.bytes().any(|byte| byte.is_ascii_digit());
    let opens = |line: &str| DATE_OPENERS.split('|').any(|opener| line.starts_with(opener));
    let is_whole = |line: &str| {
        line.ends_with([':', '：'])
            && match (has_digit(line), line.contains('@')) {
                (true, true) if line.ends_with(">:") => true,
                (false, false) => opens(line) && mentions(line, WROTE),
                _ => mentions(line, WROTE),
            }
    };
    if is_whole(first) {
        return Some(1);
    }
    let second = marker(second.filter(|_| opens(first) && has_digit(first))?);
    (!opens(&second) && is_whole(&format!("{first} {second}"))).then_some(2)
}

/// Outlook's lines From, Sent, To and Subject.
fn header_block(lines: &[&str]) -> Option<usize> {
    lines.first().filter(|line| has_label(line, FROM))?;
    let length =
        lines.iter().take(MAX_HEADER_LINES).take_while(|line| !unquoted(line).is_empty()).count();
    let block = &lines[..length];
    let sent = block.iter().position(|line| has_label(line, SENT))?;
    let subject = block.iter().position(|line| has_label(line, SUBJECT))?;
    Some(sent.max(subject) + 1)
}

fn has_label(line: &str, labels: &str) -> bool {
    let label = line.split_once([':', '：']).map(|(label, _)| marker(label));
    label
        .is_some_and(|label| labels.split('|').any(|known| known == label.trim_matches(['*', ' '])))
}

/// A line in the form in which markers are compared, or nothing if it is too long to be one.
fn marker(line: &str) -> String {
    if line.len() > MAX_MARKER { String::new() } else { unquoted(line).to_lowercase() }
}

fn mentions(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| text.contains(phrase))
}
