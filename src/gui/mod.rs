//! The wizard. It shows the core's data and sends it choices; all waiting happens on other threads.

mod axis;
mod dialogs;
mod frame;
mod job;
mod pages;
mod sidebar;
mod state;
mod theme;
mod widgets;

use cuda_setup_core::{Error, Host, Result};
pub use state::Wizard;

const TITLE: &str = "CUDA Setup Assistant";

pub fn open(host: Host, mirror: String, trust_mirror: bool) -> Result<()> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("cuda-setup")
        .with_icon(icon)
        .with_inner_size([1000.0, 700.0])
        .with_min_inner_size([760.0, 480.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        TITLE,
        options,
        Box::new(|creation| Ok(Box::new(Wizard::new(&creation.egui_ctx, host, mirror, trust_mirror)))),
    )
    .map_err(|error| {
        Error::failed(
            format!("The window could not be opened: {error}"),
            "The command line does the same: run `cuda-setup check`, then `cuda-setup install`.",
        )
    })
}

impl eframe::App for Wizard {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.poll();
        if context.input(|input| input.viewport().close_requested()) && !self.may_close() {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
        }
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.drop_file(&path);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        sidebar::show(ui, self);
        pages::show(ui, self);
        dialogs::show(ui, self);
    }
}
