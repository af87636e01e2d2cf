//! Real tests as the oracle. In each project one line is rewritten into a form that oxc gets wrong.

pub struct Project {
    pub name: &'static str,
    pub packages: &'static [&'static str],
    /// Makes the project in an empty folder. The packages are in `$NODE_PATH`.
    pub setup: &'static str,
    pub file: &'static str,
    pub rewrite: (&'static str, &'static str),
    pub test: &'static str,
    pub culprit: &'static str,
}

pub const PROJECTS: &[Project] = &[
    Project {
        name: "suite",
        packages: &[
            "qs@6.13.0",
            "tape@5.9.0",
            "es-value-fixtures@1.4.2",
            "has-override-mistake@1.0.1",
            "iconv-lite@0.5.2",
        ],
        setup: "cp -R \"$NODE_PATH/qs/.\" .",
        file: "lib/parse.js",
        rewrite: (
            "return String.fromCharCode(parseInt(numberStr, 10));",
            "var box = [numberStr]; return String.fromCharCode(+box * (box.pop(), 1));",
        ),
        test: "node \"$NODE_PATH/tape/bin/tape\" 'test/**/*.js'",
        culprit: "(anonymous in interpretNumericEntities)",
    },
    Project {
        name: "page",
        packages: &["react-dom@18.3.1"],
        setup: r#"cp "$NODE_PATH/react/umd/react.development.js" react.js
            cp "$NODE_PATH/react-dom/umd/react-dom.development.js" react-dom.js
            echo '<div id=root></div><script src=react.js></script><script src=react-dom.js></script>
            <script>ReactDOM.render(React.createElement("p", { style: { width: 7 } }), root)</script>' > page.html"#,
        file: "react-dom.js",
        rewrite: (
            "return value + 'px';",
            "var box = [value]; return +box * (box.pop(), 1) + 'px';",
        ),
        test: "chromium $([ $(id -u) = 0 ] && echo --no-sandbox) --headless --disable-gpu --disable-quic \
            --no-first-run --disable-background-networking --disable-component-update --disable-sync \
            --user-data-dir=profile --dump-dom page.html | grep 'width: 7px'",
        culprit: "dangerousStyleValue",
    },
];
