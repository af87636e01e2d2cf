//! What each minifier is called.

use semver::Version;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::case::{Compress, Options};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Family {
    Oxc,
    Terser,
    Swc,
    Esbuild,
    Uglify,
    Cmd,
}

impl Family {
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Oxc => Some("oxc-minify"),
            Self::Terser => Some("terser"),
            Self::Swc => Some("@swc/core"),
            Self::Esbuild => Some("esbuild"),
            Self::Uglify => Some("uglify-js"),
            Self::Cmd => None,
        }
    }

    /// Whether this release does less under `options` than was asked, so that its passing a
    /// program says nothing of when a bug came in.
    pub fn does_less(self, release: &Version, options: &Options) -> bool {
        // Any option under `compress` then turned the removal of unused code off.
        let has_compress_options =
            options.keep_names || options.target.is_some() || options.native.is_some();
        self == Self::Oxc
            && *release < Version::new(0, 95, 0)
            && options.compress == Compress::Default
            && has_compress_options
    }

    /// An old target would make esbuild lower syntax, which is not minifying.
    pub fn is_given_target(self, year: u16) -> bool {
        match self {
            Self::Oxc | Self::Terser | Self::Swc => true,
            Self::Esbuild => year > 2022,
            Self::Uglify | Self::Cmd => false,
        }
    }
}
