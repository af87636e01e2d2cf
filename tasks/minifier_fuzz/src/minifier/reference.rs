//! What a case means once its options are obeyed. That is what the output is compared with.

use std::borrow::Cow;

use serde_json::Value;

use super::Family;
use super::assumptions::Native;
use super::native::Dialect;
use crate::case::{Case, Compress, Goal, Options};
use crate::syntax::Instructions;
use crate::syntax::graph::Graph;

/// What Bun replaces unasked, with values that depend on its environment.
const BUN_DEFINES: &[&str] =
    &["process.env.NODE_ENV", "process.env.BUN_ENV", "process.browser", "typeof require"];

fn strings(value: Option<&Value>) -> Vec<String> {
    let items = value.map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    items.into_iter().flatten().filter_map(|it| Some(it.as_str()?.to_owned())).collect()
}

impl Family {
    /// What `options` ask for, and a script that goes with it.
    fn instructions(self, options: &Options) -> (Instructions, String) {
        let (native, dialect) = (Native::of(self, options), self.row().dialect);
        let list = |pointers: &[&str]| strings(pointers.iter().find_map(|it| native.given(it)));
        let fields =
            |pointer| native.given(pointer).and_then(Value::as_object).into_iter().flatten();
        let (mut all, mut script) = (Instructions::default(), String::new());

        if dialect == Dialect::Bun {
            all.defines.extend(BUN_DEFINES.iter().map(|name| ((*name).to_owned(), None)));
        }
        if self.is_bundler() {
            all.defines.insert(BUN_DEFINES[0].to_owned(), None);
        }
        for (key, value) in fields("/compress/global_defs") {
            let (name, text) = match (key.strip_prefix('@'), value.as_str()) {
                (Some(name), Some(code)) => (name, code.to_owned()),
                _ => (key.as_str(), value.to_string()),
            };
            let is_primitive = name == key && !value.is_object() && !value.is_array();
            all.defines.insert(
                name.to_owned(),
                (is_primitive || dialect != Dialect::Webpack).then_some(text),
            );
        }
        for (index, (name, value)) in fields("/define").enumerate() {
            let mut text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            // esbuild makes an object once, and the others at each use.
            if matches!(self, Self::Esbuild | Self::EsbuildBundler)
                && text.trim_start().starts_with(['{', '['])
            {
                script += &format!("const $defined{index} = {text};\n");
                text = format!("$defined{index}");
            }
            all.defines.insert(name.clone(), Some(text));
        }

        let console =
            native.given("/compress/drop_console").or(native.given("/compress/dropConsole"));
        all.dropped_console = match console {
            Some(Value::Array(methods)) if dialect != Dialect::Uglify => {
                (!methods.is_empty()).then(|| strings(console))
            }
            Some(_) => Some(Vec::new()),
            None => list(&["/drop"]).iter().any(|it| it == "console").then(Vec::new),
        };
        // The dead-code pass of oxc's crates ignores this, and its packages do not.
        if dialect == Dialect::Oxc && options.compress == Compress::DeadCodeOnly {
            all.defines.extend(all.dropped_console.take().map(|_| ("console".to_owned(), None)));
        }
        all.dropped_labels = list(&["/dropLabels", "/compress/dropLabels"]);

        all.pure_members = dialect == Dialect::Oxc;
        for name in
            list(&["/compress/pure_funcs", "/pure", "/compress/treeshake/manualPureFunctions"])
        {
            // Whether such a call is kept is up to the minifier, so neither run may show it.
            match name.strip_prefix("console.").filter(|it| it.chars().all(char::is_alphabetic)) {
                Some(method) => script += &format!("console.{method} = () => {{}};\n"),
                None => all.pure.push(name),
            }
        }
        (all, script)
    }

    /// `case` as its options tell this minifier to read it, and how many of its uses of those
    /// options have a form that the manual leaves open.
    pub fn reference(self, case: &Case) -> (Cow<'_, Case>, usize) {
        if case.goal == Goal::Graph {
            let mut graph = Graph::parse(&case.source);
            let (mut whole, mut unsettled) = (case.clone(), 0);
            for file in &mut graph.files {
                let Some(goal) = file.goal() else { continue };
                let part = Case { goal, ..case.with_source(&file.text) };
                let (part, count) = self.reference(&part);
                (file.text, whole.prelude) = (part.source.clone(), part.prelude.clone());
                unsettled += count;
            }
            return (Cow::Owned(Case { source: graph.to_string(), ..whole }), unsettled);
        }
        let is_told = case.options.native.is_some()
            || self.is_bundler()
            || self.row().dialect == Dialect::Bun;
        let told = is_told.then(|| self.instructions(&case.options));
        let told = told.filter(|(all, script)| !all.is_empty() || !script.is_empty());
        match told.and_then(|(all, script)| Some((all.follow(&case.source, case.goal)?, script))) {
            Some((followed, script)) => {
                let prelude = script + &case.prelude;
                (
                    Cow::Owned(Case { source: followed.source, prelude, ..case.clone() }),
                    followed.unsettled,
                )
            }
            None => (Cow::Borrowed(case), 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_eval_could_declare_need_not_be_dropped() {
        let native = Some(r#"{"compress":{"drop_console":true}}"#.to_owned());
        let unsettled = |source| {
            let case = Case {
                options: Options { native: native.clone(), ..Options::default() },
                ..Case::default()
            };
            Family::Webpack.reference(&case.with_source(source)).1
        };
        assert_eq!(unsettled("function f() { console.log(1); } f(eval(a));"), 1);
        assert_eq!(unsettled("function f() { console.log(1); } () => eval(a);"), 0);
    }

    #[test]
    fn each_minifiers_own_spelling_is_obeyed() {
        use Family::*;
        let source = "x = [D, console.warn(1), console.log(2)];";
        let (no_warning, silent) =
            ("x = [D, (void 0), console.log(2)];", "x = [D, (void 0), (void 0)];");
        for (family, native, expected) in [
            (Terser, r#"{"compress":{"drop_console":["warn"]}}"#, no_warning),
            (Webpack, r#"{"compress":{"dropConsole":["warn"]}}"#, no_warning),
            (Uglify, r#"{"compress":{"drop_console":["warn"]}}"#, silent),
            (Oxc, r#"{"compress":{"dropConsole":true}}"#, silent),
            (Esbuild, r#"{"drop":["debugger","console"]}"#, silent),
            (Terser, r#"{"compress":{"drop_console":false}}"#, source),
            (Swc, r#"{"compress":{"global_defs":{"D":"a"}}}"#, &source.replace('D', "(\"a\")")),
            (Swc, r#"{"compress":{"global_defs":{"@D":"a"}}}"#, &source.replace('D', "(a)")),
            (Esbuild, r#"{"define":{"D":"[]"}}"#, &source.replace('D', "($defined0)")),
        ] {
            let options = Options { native: Some(native.to_owned()), ..Options::default() };
            let case = Case::default().with_source(source).with_options(options);
            assert_eq!(family.reference(&case).0.source, expected, "{family} {native}");
        }
    }
}
