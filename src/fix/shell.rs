//! Quotes kubectl commands for a shell.

use crate::analysis::Shell;
use crate::apiserver::LiveObject;

/// The characters that PowerShell treats as single quotes.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
/// Linux limits the length of one argument.
const MAX_POSIX_ARGUMENT_BYTES: usize = 127 * 1024;
/// Windows limits the length of a command line to 32,767 characters, in which each `"` is escaped.
const MAX_POWERSHELL_ARGUMENT_BYTES: usize = 16 * 1024;

/// Where a command is run.
#[derive(Clone, Copy, Default)]
pub struct CommandStyle<'s> {
    pub shell: Shell,
    /// The kubectl context, or "" for the current one.
    pub context: &'s str,
}

impl CommandStyle<'_> {
    /// Returns `kubectl apply --server-side` with `json` on its standard input.
    pub(super) fn format_apply(self, manager: &str, subresource: &str, json: &str) -> String {
        let flags = self.format_flags([("field-manager", manager), ("subresource", subresource)]);
        let source = match self.shell {
            Shell::Posix => format!("printf '%s\\n' {}", self.quote(json)),
            Shell::PowerShell => self.quote(json),
        };
        format!("{source} | kubectl apply --server-side{flags} -f -")
    }

    /// Returns `kubectl patch` for `live` with the JSON patch `json`.
    pub(super) fn format_patch(self, live: &LiveObject<'_>, subresource: &str, json: &str) -> String {
        let [name, namespace] = ["metadata.name", "metadata.namespace"].map(|path| live.values.at(path).text());
        // The resource includes its version, since paths differ between versions.
        let resource = match live.kind.api_version.split_once('/') {
            Some((group, version)) => format!("{}.{version}.{group}", live.kind.name),
            None => live.kind.name.to_owned(),
        };
        let target = self.quote(&format!("{}/{name}", resource.trim_start_matches('-').to_ascii_lowercase()));
        let flags = self.format_flags([("namespace", namespace), ("subresource", subresource)]);
        let (command, patch) = (format!("kubectl patch {target}{flags} --type=json"), self.quote(json));
        match self.shell {
            Shell::Posix if patch.len() > MAX_POSIX_ARGUMENT_BYTES => {
                format!("printf '%s\\n' {patch} | {command} --patch-file=/dev/stdin")
            }
            Shell::PowerShell if patch.len() > MAX_POWERSHELL_ARGUMENT_BYTES => format!(
                "$patch = New-TemporaryFile; Set-Content $patch {patch}; {command} --patch-file $patch; Remove-Item $patch"
            ),
            _ => format!("{command} -p {patch}"),
        }
    }

    /// Formats those of `flags` that have a value, and the context.
    fn format_flags(self, flags: [(&str, &str); 2]) -> String {
        let flags = flags.into_iter().chain([("context", self.context)]).filter(|(_, value)| !value.is_empty());
        flags
            .map(|(name, value)| match self.shell {
                Shell::Posix => format!(" --{name}={}", self.quote(value)),
                Shell::PowerShell => format!(" --{name} {}", self.quote(value)),
            })
            .collect()
    }

    /// Returns `text` as one literal argument.
    pub fn quote(self, text: &str) -> String {
        let consists_of =
            |punctuation: &[u8]| text.bytes().all(|it| it.is_ascii_alphanumeric() || punctuation.contains(&it));
        match self.shell {
            Shell::Posix if !text.is_empty() && !text.starts_with('=') && consists_of(b"-_./:=@,+") => text.to_owned(),
            Shell::Posix => format!("'{}'", text.replace('\'', r"'\''")),
            Shell::PowerShell if text.starts_with(char::is_alphabetic) && consists_of(b"-_./") => text.to_owned(),
            Shell::PowerShell => {
                let repeat_quote =
                    |it: char| std::iter::repeat_n(it, if POWERSHELL_QUOTES.contains(&it) { 2 } else { 1 });
                format!("'{}'", text.chars().flat_map(repeat_quote).collect::<String>())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_shell_metacharacters() {
        let quote_all =
            |shell| ["deploy/web", "", "1e3", "it's ‘$(x)"].map(|it| CommandStyle { shell, context: "" }.quote(it));
        assert_eq!(quote_all(Shell::Posix), ["deploy/web", "''", "1e3", r"'it'\''s ‘$(x)'"]);
        assert_eq!(quote_all(Shell::PowerShell), ["deploy/web", "''", "'1e3'", "'it''s ‘‘$(x)'"]);
    }
}
