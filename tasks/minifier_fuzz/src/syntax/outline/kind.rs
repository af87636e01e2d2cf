//! The vocabulary of an outline: what a node is, and what it is to its parent.

/// What a node is. Fingerprints hash the discriminants, so new kinds go at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum NodeKind {
    Program,
    Directive,
    Block,
    Empty,
    ExpressionStatement,
    /// `var`, `let`, `const` or `using`.
    Declaration,
    Declarator,
    If,
    For,
    ForIn,
    ForOf,
    While,
    DoWhile,
    Switch,
    Case,
    Labeled,
    Break,
    Continue,
    Return,
    Throw,
    Try,
    Catch,
    With,
    Debugger,
    Import,
    ImportSpecifier,
    ImportAttribute,
    /// `export` before a declaration.
    Export,
    ExportDefault,
    ExportList,
    ExportAll,
    ExportSpecifier,
    FunctionDeclaration,
    Function,
    Arrow,
    /// A method, accessor or constructor, of a class or an object.
    Method,
    Parameters,
    FunctionBody,
    ClassDeclaration,
    Class,
    ClassBody,
    StaticBlock,
    Field,
    Decorator,
    ArrayPattern,
    ObjectPattern,
    PatternProperty,
    /// A target with a default value.
    Default,
    Rest,
    Binding,
    Reference,
    /// The name of a property, import or export. Its span is empty in a shorthand.
    Name,
    PrivateName,
    Label,
    Number,
    BigInt,
    String,
    Boolean,
    Null,
    RegExp,
    Template,
    TemplateText,
    TaggedTemplate,
    This,
    Super,
    NewTarget,
    ImportMeta,
    Array,
    Hole,
    Object,
    Property,
    Spread,
    Unary,
    Update,
    Binary,
    Logical,
    Conditional,
    Assignment,
    Sequence,
    Parenthesized,
    Call,
    New,
    Member,
    /// The extent that an optional link short-circuits.
    Chain,
    Await,
    Yield,
    ImportCall,
    /// TypeScript, JSX or an intrinsic, which the parser is not asked to accept.
    Foreign,
}

impl NodeKind {
    pub fn is_function(self) -> bool {
        matches!(self, Self::FunctionDeclaration | Self::Function | Self::Arrow | Self::Method)
    }

    pub fn is_class(self) -> bool {
        matches!(self, Self::ClassDeclaration | Self::Class)
    }

    pub fn is_loop(self) -> bool {
        matches!(self, Self::For | Self::ForIn | Self::ForOf | Self::While | Self::DoWhile)
    }

    pub fn is_literal(self) -> bool {
        use NodeKind::*;
        matches!(self, Number | BigInt | String | Boolean | Null | RegExp)
    }

    /// Whether the node names a variable.
    pub fn is_variable(self) -> bool {
        matches!(self, Self::Binding | Self::Reference)
    }
}

/// What a node is to its parent. Fingerprints hash the discriminants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// In a list without separators: statements, class members and cases.
    Statement,
    /// In a list with commas.
    Item,
    Body,
    Test,
    Init,
    Update,
    Then,
    Else,
    Handler,
    Finalizer,
    Operand,
    Callee,
    Object,
    Key,
    Value,
    /// What is declared or assigned to.
    Target,
    Name,
    Parameters,
    Heritage,
    Source,
    /// Template text, a decorator or an import attribute.
    Part,
}

/// A yes-or-no fact about a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    /// Stands where any expression may, as opposed to a target or a literal key.
    Expression = 1,
    /// Stands where a statement may.
    Statement = 1 << 1,
    Async = 1 << 2,
    /// A generator, or `yield*`.
    Star = 1 << 3,
    Static = 1 << 4,
    Computed = 1 << 5,
    Optional = 1 << 6,
    Prefix = 1 << 7,
    /// The word spells lone surrogates as U+FFFD and four hexadecimal digits.
    LoneSurrogates = 1 << 8,
}
