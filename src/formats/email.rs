//! RFC 5322 addresses.

/// Returns true for `local@domain` and `Display Name <local@domain>`.
///
/// Text with quoted strings, comments, groups or domain literals is accepted if it has an `@`.
pub fn is_email_address(text: &str) -> bool {
    if text.contains(['"', '(', ';', '[']) {
        return text.contains('@');
    }
    let text = text.trim_matches(is_blank);
    match text.strip_suffix('>').and_then(|text| text.split_once('<')) {
        Some((display_name, address)) => {
            let is_phrase_char = |character| is_atom_char(character) || is_blank(character) || character == '.';
            display_name.chars().all(is_phrase_char) && is_address_spec(address)
        }
        None => is_address_spec(text),
    }
}

fn is_address_spec(text: &str) -> bool {
    text.split_once('@').is_some_and(|(local, domain)| is_dot_atom(local) && is_dot_atom(domain))
}

fn is_dot_atom(text: &str) -> bool {
    text.trim_start_matches(is_blank).split('.').all(|atom| !atom.is_empty() && atom.chars().all(is_atom_char))
}

fn is_atom_char(character: char) -> bool {
    !character.is_ascii() || character.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(character)
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t')
}
