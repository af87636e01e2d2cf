//! Links that open a case in its minifier's playground.

use std::io::Write;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD};
use serde_json::{Value, json};

use crate::case::{Case, Compress, Goal};
use crate::minifier::Family;

/// `None` if there is no playground, or if it lacks these options.
pub fn link(family: Family, version: &str, case: &Case) -> Option<String> {
    match family {
        Family::Oxc => oxc(case),
        Family::Swc => Some(swc(version, case)),
        Family::Esbuild => esbuild(version, case),
        _ => None,
    }
}

fn query(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// It always compresses as far as it can. Its other defaults differ from the package's, so each is set.
fn oxc(Case { source, goal, options, .. }: &Case) -> Option<String> {
    let has_options = matches!(options.compress, Compress::Default | Compress::Off)
        && !(options.keep_names || options.mangle && options.mangle_properties)
        && options.laid_over() == json!({})
        && *goal != Goal::CommonJs;
    let (compress, mangle, extension) =
        (options.compress != Compress::Off, options.mangle, goal.extension());
    let target = options.target.map_or("esnext".to_owned(), |year| format!("es{year}"));
    let top_level = options.mangle_top_level || *goal == Goal::Module;
    let state = format!(
        r#"{{"run":{{"lint":false,"compress":{compress},"mangle":{mangle},"whitespace":true}},"parser":{{"extension":"{extension}"}},"transformer":{{"target":"{target}"}},"mangle":{{"topLevel":{top_level}}}}}"#
    );
    has_options.then(|| {
        format!("https://playground.oxc.rs/?{}", query(&[("options", &state), ("code", source)]))
    })
}

/// The `.swcrc` that comes nearest to the options of `minify`.
pub fn swcrc(case: &Case) -> String {
    let mut minify = Family::Swc.native_options(&case.options, case.goal);
    let is_module =
        minify.as_object_mut().and_then(|it| it.remove("module")).unwrap_or(json!("unknown"));
    if minify["mangle"] == json!({}) {
        minify["mangle"] = true.into();
    }
    format!(
        r#"{{"jsc":{{"parser":{{"syntax":"ecmascript"}},"target":"esnext","minify":{minify}}},"minify":true,"isModule":{is_module}}}"#
    )
}

fn swc(version: &str, case: &Case) -> String {
    let pack = |text: &str| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        let packed = packer.write_all(text.as_bytes()).and_then(|()| packer.finish());
        BASE64_STANDARD.encode(packed.expect("a vector takes any write"))
    };
    let state =
        [("version", version), ("code", &pack(&case.source)), ("config", &pack(&swcrc(case)))];
    format!("https://play.swc.rs/?{}", query(&state))
}

/// esbuild's options as its command takes them, if no value needs quoting.
pub fn esbuild_flags(case: &Case) -> Option<Vec<String>> {
    let mut options = Family::Esbuild.native_options(&case.options, case.goal);
    let (options, mut flags) = (options.as_object_mut()?, Vec::new());
    let stages = ["minifySyntax", "minifyIdentifiers", "minifyWhitespace"];
    if stages.iter().all(|it| options.get(*it) == Some(&json!(true))) {
        options.retain(|name, _| !stages.contains(&name.as_str()));
        flags.push("--minify".to_owned());
    }
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    for (name, value) in options {
        let dashed = |it: char| {
            if it.is_ascii_uppercase() {
                format!("-{}", it.to_ascii_lowercase())
            } else {
                it.to_string()
            }
        };
        let flag = format!("--{}", String::from_iter(name.chars().map(dashed)));
        match value {
            Value::Bool(on) if name != "treeShaking" => flags.extend(on.then_some(flag)),
            Value::Array(items) if name == "target" => {
                flags.push(format!("{flag}={}", Vec::from_iter(items.iter().map(text)).join(",")))
            }
            Value::Array(items) => {
                flags.extend(items.iter().map(|it| format!("{flag}:{}", text(it))))
            }
            Value::Object(fields) => {
                flags.extend(fields.iter().map(|(key, it)| format!("{flag}:{key}={}", text(it))))
            }
            _ => flags.push(format!("{flag}={}", text(value))),
        }
    }
    let needs_quotes = |it: char| it.is_whitespace() || it.is_control() || "'\"\\".contains(it);
    (!flags.iter().any(|it| it.contains(needs_quotes))).then_some(flags)
}

fn esbuild(version: &str, case: &Case) -> Option<String> {
    let source = Family::Esbuild.native_source(&case.source, &case.options, case.goal);
    let state = ["t", version, &esbuild_flags(case)?.join(" "), &source].join("\0");
    (!source.contains('\0'))
        .then(|| format!("https://esbuild.github.io/try/#{}", BASE64_STANDARD_NO_PAD.encode(state)))
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::case::Options;

    fn case() -> Case {
        Case {
            source: "console.log(1)".to_owned(),
            options: Options { mangle: true, ..Options::default() },
            ..Case::default()
        }
    }

    #[test]
    fn oxc_and_esbuild_get_the_links_that_their_playgrounds_make() {
        assert_eq!(
            link(Family::Oxc, "", &case()).unwrap(),
            "https://playground.oxc.rs/?options=%7B%22run%22%3A%7B%22lint%22%3Afalse%2C%22compress%22%3Atrue%2C%22mangle%22%3Atrue%2C%22whitespace%22%3Atrue%7D%2C%22parser%22%3A%7B%22extension%22%3A%22js%22%7D%2C%22transformer%22%3A%7B%22target%22%3A%22esnext%22%7D%2C%22mangle%22%3A%7B%22topLevel%22%3Afalse%7D%7D&code=console.log%281%29"
        );
        assert_eq!(
            link(Family::Esbuild, "0.28.2", &case()).unwrap(),
            "https://esbuild.github.io/try/#dAAwLjI4LjIALS1taW5pZnkAY29uc29sZS5sb2coMSk"
        );
    }

    /// The bytes of gzip vary by library.
    #[test]
    fn swc_gets_a_link_that_decodes_as_its_playgrounds_does() {
        let decode = |link: &str| {
            let pairs = form_urlencoded::parse(
                link.strip_prefix("https://play.swc.rs/?").unwrap().as_bytes(),
            );
            Vec::from_iter(pairs.map(|(key, value)| {
                let mut text = format!("{key} ");
                match key == "version" {
                    true => text += &value,
                    false => drop(
                        flate2::read::GzDecoder::new(&BASE64_STANDARD.decode(&*value).unwrap()[..])
                            .read_to_string(&mut text)
                            .unwrap(),
                    ),
                }
                text
            }))
        };
        let known = "https://play.swc.rs/?version=1.16.32&code=H4sIAAAAAAAAA0vOzyvOz0nVy8lP1zDUBABo%2FgFDDgAAAA%3D%3D&config=H4sIAAAAAAAAA0WLwQ2AMAwDd%2FG7E3QHhohKQEW0VEmQQFV2R3nxs8%2FniUML8sQgUZZI%2BnajBxlcGmmROgyeYCQ7W2Dt%2FBgSWu11e%2BNSrjaEVZGnJzTq%2B8nIJje7%2F170hKrLtd6xb3Qq%2BwemyKhGggAAAA%3D%3D";
        assert_eq!(decode(&link(Family::Swc, "1.16.32", &case()).unwrap()), decode(known));
    }

    #[test]
    fn no_link_is_made_that_would_open_another_case() {
        let names_kept = case().with_options(Options { keep_names: true, ..Options::default() });
        assert_eq!(link(Family::Oxc, "", &names_kept), None);
        assert_eq!(link(Family::Esbuild, "0.28.2", &case().with_source("'\0'")), None);
        assert_eq!(
            esbuild_flags(&names_kept).unwrap(),
            ["--keep-names", "--minify-syntax", "--minify-whitespace"]
        );
    }
}
