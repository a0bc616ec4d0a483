//! The files of one evaluation, and where in them it failed.

use std::collections::BTreeMap;

use groundup_manifest::{Error, Origin, path};
use rsjsonnet_lang::interner::InternedStr;
use rsjsonnet_lang::program::{
    Callbacks, EvalError, EvalStackTraceItem, ImportError, LoadError, NativeError, Program, Thunk,
    Value,
};
use rsjsonnet_lang::span::{SpanContextId, SpanId};

use super::{Jsonnet, errors};
use crate::Failure;

pub(super) struct Files<'a, 'p> {
    jsonnet: &'a Jsonnet,
    read: &'a mut dyn FnMut(&str) -> Option<String>,
    texts: BTreeMap<String, Option<String>>,
    loaded: BTreeMap<String, Thunk<'p>>,
    names: Vec<(SpanContextId, String)>,
    /// Why an import failed. The library keeps only that it did.
    failed_import: Option<Failure>,
}

impl<'a, 'p> Files<'a, 'p> {
    pub(super) fn new(
        jsonnet: &'a Jsonnet,
        read: &'a mut dyn FnMut(&str) -> Option<String>,
    ) -> Self {
        let (texts, loaded) = Default::default();
        Self { jsonnet, read, texts, loaded, names: Vec::new(), failed_import: None }
    }

    pub(super) fn load(
        &mut self,
        program: &mut Program<'p>,
        file: &str,
    ) -> Result<Thunk<'p>, Failure> {
        if let Some(thunk) = self.loaded.get(file) {
            return Ok(thunk.clone());
        }
        let text = self.text(file).unwrap_or_default().to_owned();
        let (context, _) = program.span_manager_mut().insert_source_context(text.len());
        self.names.push((context, file.into()));
        let thunk = program.load_source(context, text.as_bytes(), true, file).map_err(|error| {
            let (span, message) = errors::of_loading(&error);
            Failure::Invalid(Error::new(&self.first_place(program, [span]), message))
        })?;
        self.loaded.insert(file.into(), thunk.clone());
        Ok(thunk)
    }

    /// Code that does not parse fails only once it is used.
    pub(super) fn load_variable(
        &self,
        program: &mut Program<'p>,
        name: &str,
        code: &str,
    ) -> Result<Thunk<'p>, Failure> {
        let mut load = |code: &str| -> Result<Thunk<'p>, LoadError> {
            let (context, _) = program.span_manager_mut().insert_source_context(code.len());
            program.load_source(context, code.as_bytes(), true, name)
        };
        let message = format!("the value of `{name}` is no Jsonnet");
        load(code)
            .or_else(|_| load(&format!("error {}", serde_json::json!(message))))
            .map_err(|_| Failure::Invalid(Error::new(&self.jsonnet.origin(), message)))
    }

    pub(super) fn failure(&mut self, program: &Program<'p>, error: &EvalError) -> Failure {
        self.failed_import.take().unwrap_or_else(|| {
            errors::of_evaluating(error, &self.first_place(program, errors::spans(error)))
        })
    }

    fn text(&mut self, file: &str) -> Option<&str> {
        let read = || Some((self.read)(file)?.replace("\r\n", "\n"));
        self.texts.entry(file.into()).or_insert_with(read).as_deref()
    }

    fn name(&self, program: &Program<'p>, span: SpanId) -> Option<&str> {
        let (context, ..) = program.span_manager().get_span(span);
        self.names.iter().find(|(own, _)| *own == context).map(|(_, name)| name.as_str())
    }

    /// The first of `spans` that lies in a file, and not in the standard library or a variable.
    fn first_place(
        &self,
        program: &Program<'p>,
        spans: impl IntoIterator<Item = SpanId>,
    ) -> Origin {
        let place = |span| {
            let (name, (_, start, _)) =
                (self.name(program, span)?, program.span_manager().get_span(span));
            let before = self.texts.get(name)?.as_ref()?.bytes().take(start);
            Some(Origin::new(name, before.filter(|byte| *byte == b'\n').count() as u32 + 1))
        };
        spans.into_iter().find_map(place).unwrap_or_else(|| self.jsonnet.origin())
    }

    /// The file that `written` names at `from`.
    fn find(
        &mut self,
        program: &Program<'p>,
        from: SpanId,
        written: &str,
    ) -> Result<String, ImportError> {
        let (beside, jsonnet) = (self.name(program, from).map(path::parent), self.jsonnet);
        let folders = beside.into_iter().chain(jsonnet.libraries.iter().rev().map(String::as_str));
        let files: Vec<String> = folders.filter_map(|folder| path::join(folder, written)).collect();
        // An absolute path is one of the machine that evaluates.
        let found =
            files.into_iter().find(|file| !written.starts_with('/') && self.text(file).is_some());
        found.ok_or_else(|| {
            let message = format!("it imports {written}, which is not in the repository");
            let error = Error::new(&self.first_place(program, [from]), message);
            self.fail(Failure::Unsupported(error))
        })
    }

    fn fail(&mut self, failure: Failure) -> ImportError {
        self.failed_import = Some(failure);
        ImportError
    }
}

impl<'p> Callbacks<'p> for Files<'_, 'p> {
    fn import(
        &mut self,
        program: &mut Program<'p>,
        from: SpanId,
        written: &str,
    ) -> Result<Thunk<'p>, ImportError> {
        let file = self.find(program, from, written)?;
        self.load(program, &file).map_err(|failure| self.fail(failure))
    }

    fn import_str(
        &mut self,
        program: &mut Program<'p>,
        from: SpanId,
        written: &str,
    ) -> Result<String, ImportError> {
        let file = self.find(program, from, written)?;
        Ok(self.text(&file).unwrap_or_default().into())
    }

    fn import_bin(
        &mut self,
        program: &mut Program<'p>,
        from: SpanId,
        written: &str,
    ) -> Result<Vec<u8>, ImportError> {
        self.import_str(program, from, written).map(String::into_bytes)
    }

    fn trace(&mut self, _: &mut Program<'p>, _: &str, _: &[EvalStackTraceItem]) {}

    fn native_call(
        &mut self,
        _: &mut Program<'p>,
        _: InternedStr<'p>,
        _: &[Value<'p>],
    ) -> Result<Value<'p>, NativeError> {
        Err(NativeError)
    }
}
