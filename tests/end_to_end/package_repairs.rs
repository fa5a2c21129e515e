//! Repairs with the real uv and a real Python, from an index of small wheels. And their undo.

use std::path::PathBuf;

use crate::support::index::Wheel;
use crate::support::wheels::{Environment, NEW, OLD, TORCH_CPU};
use crate::support::{Fault, Run, Sandbox, write};

pub const ADA: &str = "sm_80 sm_86 sm_90";
const BLACKWELL: &str = "sm_86 sm_90 sm_120";

/// On Windows, a build for the GPU has a tag and comes from PyTorch's index.
pub fn gpu_build(version: &str) -> String {
    if cfg!(windows) { format!("{version}+cu128") } else { version.into() }
}

pub fn torch_28(requires: &str) -> Wheel {
    Wheel::torch(&gpu_build("2.8.0"), "12.8", BLACKWELL, requires)
}

pub fn vision_for_28() -> Wheel {
    Wheel::addon(&format!("torchvision-{}", gpu_build("0.23.0")), "torch==2.8.0", NEW)
}

pub fn vision_for_25() -> Wheel {
    Wheel::addon("torchvision-0.20.1", "torch==2.5.1", OLD)
}

pub struct Case {
    pub sandbox: Sandbox,
    pub environment: Environment,
    pub flags: String,
}

impl Case {
    pub fn new(installed: &[Wheel], published: &[Wheel]) -> Self {
        Self::on(Sandbox::new(), installed, published)
    }

    pub fn on(mut sandbox: Sandbox, installed: &[Wheel], published: &[Wheel]) -> Self {
        let flags = sandbox.publish_index(published);
        sandbox.publish_simple("whl/cu128", published);
        let environment = Environment::real(&sandbox, &sandbox.home.join("my app").join("venv"), installed);
        Self { sandbox, environment, flags }
    }

    /// PyTorch 2.8 with a torchvision for 2.5.
    pub fn with_old_addon() -> Self {
        Self::new(&[torch_28(""), vision_for_25()], &[vision_for_28()])
    }

    pub fn run(&self, command: &str) -> Run {
        self.sandbox.run_on(&format!("{command} --json {} --packages --app", self.flags), &[&self.environment.root])
    }

    pub fn repair(&self) -> Run {
        self.run("install --yes")
    }

    /// Repairs it, proves that nothing is wrong then, and that an undo gives every byte back. It gives the plan's packages.
    pub fn repairs_and_undoes(&self, afterwards: impl FnOnce()) -> Vec<String> {
        let before = self.sandbox.snapshot();
        let changes = changes(&self.repair().exits(0));
        self.environment.check(&self.sandbox).exits(0);
        assert_eq!(self.repair().exits(0).json()["changed"], false);
        afterwards();
        self.sandbox.run("undo --yes --index-url http://127.0.0.1:9").exits(0);
        assert_eq!(self.sandbox.snapshot(), before);
        changes
    }

    #[track_caller]
    pub fn changes_nothing(&self, said: &str) {
        let before = self.sandbox.snapshot();
        self.repair().exits(1).says(said);
        assert!(self.sandbox.snapshot() == before && self.sandbox.history().is_empty());
    }
}

pub fn changes(run: &Run) -> Vec<String> {
    let [names, from, to] = ["name", "from", "to"].map(|field| run.column("packages", field));
    (0..names.len())
        .map(|index| format!("{} {} {}", names[index], from[index], to[index]).replace("+cu128", ""))
        .collect()
}

#[test]
#[ignore = "needs uv and Python"]
fn addons_move_to_the_installed_pytorch_which_is_not_touched() {
    let xformers =
        |version, torch, symbol| Wheel::addon(&format!("xformers-{version}"), &format!("torch=={torch} numpy"), symbol);
    let case = Case::new(
        &[
            torch_28("not-installed"),
            vision_for_25(),
            xformers("0.0.28.post3", "2.5.1", OLD),
            Wheel::pure("numpy-1.26.0.dev1", ""),
        ],
        &[vision_for_28(), xformers("0.0.32.post2", "2.8.0", NEW), Wheel::pure("numpy-2.4.0", "")],
    );
    let written = || case.environment.file("torch/lib").join(TORCH_CPU).metadata().unwrap().modified().unwrap();
    let (torch, before) = (written(), case.sandbox.snapshot());
    case.sandbox.run_on("install --yes --app", &[&case.environment.root]).exits(1).says("--packages");
    assert_eq!(changes(&case.run("plan").exits(0)).len(), 2);
    assert_eq!(case.sandbox.snapshot(), before);

    let changes = case.repairs_and_undoes(|| {
        let builds = case.environment.run(&case.sandbox, "import xformers; print(xformers.BUILD)");
        assert_eq!((builds.as_str(), written()), ("xformers-0.0.32.post2", torch));
        assert!(!case.environment.file("xformers-0.0.32.post2.dist-info/direct_url.json").exists());
    });
    assert_eq!(changes, ["torchvision 0.20.1 0.23.0", "xformers 0.0.28.post3 0.0.32.post2"]);
}

fn on_blackwell(more: &[Wheel], published: &[Wheel]) -> Case {
    let sandbox = Sandbox::bare().with_gpu("NVIDIA GeForce RTX 5090=12.0");
    let version = if cfg!(windows) { "2.7.1" } else { "2.8.0" };
    let new = [
        Wheel::torch(&gpu_build(version), "12.8", BLACKWELL, "sympy>=1.13.3 filelock"),
        Wheel::addon(
            &format!("torchvision-{}", gpu_build(if cfg!(windows) { "0.22.1" } else { "0.23.0" })),
            &format!("torch=={version}"),
            NEW,
        ),
    ];
    let pure = ["sympy-1.13.3", "sympy-1.14.0", "filelock-9.0"].map(|name| Wheel::pure(name, ""));
    let old = [
        Wheel::torch("2.5.1", "12.4", ADA, "sympy==1.13.1 filelock"),
        vision_for_25(),
        Wheel::pure("sympy-1.13.1", ""),
        Wheel::pure("filelock-3.0", ""),
    ];
    Case::on(sandbox, &[&old, more].concat(), &[&new, &pure[..], published].concat())
}

#[test]
#[ignore = "needs uv and Python"]
fn pytorch_moves_with_its_family_and_its_scripts_and_every_other_requirement_holds() {
    let flash = Wheel::addon("flash_attn-2.7.0", "torch", OLD);
    let case = on_blackwell(&[Wheel::pure("solver-1.0", "sympy<1.14"), flash], &[]);
    let environment = &case.environment;
    write(&environment.file("torch/lib/my own notes.txt"), "mine");
    case.run("plan").exits(0).says("flash-attn 2.7.0 has no fitting build, so it is set aside");
    let changes = case.repairs_and_undoes(|| {
        assert!(
            environment.file("torch/lib/my own notes.txt").exists()
                && !environment.file("torch/only_in_2_5_1.py").exists()
        );
        let script = environment.python().with_file_name(format!("torchrun{}", std::env::consts::EXE_SUFFIX));
        let mut command = case.sandbox.command(script);
        Run::from(command.env("PYTHONDONTWRITEBYTECODE", "1").output().unwrap()).exits(0).says("torch-2.");
    });
    assert_eq!(changes[2..], ["flash-attn 2.7.0 null", "sympy 1.13.1 1.13.3"]);
}

#[test]
#[ignore = "needs uv and Python"]
fn a_requirement_that_cannot_hold_or_an_addon_that_cannot_move_stops_it() {
    let held = on_blackwell(&[Wheel::pure("solver-1.0", "sympy<1.13.2")], &[]);
    held.changes_nothing("no-fitting-wheel");
    let refusal = held.run("plan").says("solver 1.0 requires sympy<1.13.2. Update or remove solver first.");
    assert!(!refusal.stdout.contains("A mirror may lag"), "{refusal:?}");
    let case = on_blackwell(&[Wheel::addon("my_kernels-1.0", "", OLD)], &[]);
    case.changes_nothing("my-kernels 1.0 has no build for the new PyTorch");
    assert!(changes(&case.run("install --yes --force").exits(0)).contains(&"my-kernels 1.0 null".into()));
}

#[test]
#[ignore = "needs uv and Python"]
fn a_package_with_no_record_and_files_that_two_packages_share_come_out_right() {
    let shares = |wheel: Wheel, text| wheel.with("shared/same.txt", "same").with("shared/differs.txt", text);
    let case = Case::new(
        &[
            torch_28(""),
            shares(vision_for_25(), "old").with("torchvision/gone.py", ""),
            shares(Wheel::pure("other-1.0", ""), "old"),
        ],
        &[vision_for_28().with("shared/differs.txt", "new")],
    );
    let is_right = || {
        let read = |name| std::fs::read_to_string(case.environment.file(name)).ok();
        let found =
            ["shared/same.txt", "shared/differs.txt", "torchvision/gone.py", "torchvision-0.20.1.dist-info/METADATA"]
                .map(read);
        assert_eq!(found, [Some("same".into()), Some("new".into()), None, None]);
    };
    case.repairs_and_undoes(is_right);
    std::fs::remove_file(case.environment.file("torchvision-0.20.1.dist-info/RECORD")).unwrap();
    case.repairs_and_undoes(is_right);
}

#[test]
#[ignore = "needs uv and Python"]
fn the_cpu_and_gpu_packages_of_onnx_runtime_become_one_that_takes_pytorchs_libraries() {
    let runtime = |distribution| Wheel::new(distribution, "").with("onnxruntime/__init__.py", distribution);
    let gpu = runtime("onnxruntime_gpu-1.22.0").with("onnxruntime/__init__.py", "");
    let case =
        Case::new(&[runtime("onnxruntime-1.22.0"), gpu.clone(), Wheel::pure("rembg-2.0", "onnxruntime")], &[gpu]);
    crate::environments::with_torch(&case.environment.file(""));
    case.run("plan").exits(0).says("rembg asks for onnxruntime by name");
    let changes = case.repairs_and_undoes(|| assert_eq!(case.environment.findings(&case.sandbox), [""; 0]));
    assert_eq!(changes, ["onnxruntime-gpu 1.22.0 1.22.0", "onnxruntime 1.22.0 null"]);
}

#[test]
#[ignore = "needs uv and Python"]
fn nvidias_packages_that_are_mixed_or_too_old_are_put_right() {
    let nccl = |distribution, content: &str| Wheel::new(distribution, "").with("nvidia/nccl/lib/libnccl.so.2", content);
    let cudnn =
        |version| Wheel::new(&format!("nvidia_cudnn_cu12-{version}"), "").with("nvidia/cudnn/version.txt", version);
    let torch = torch_28("nvidia-nccl-cu12==2.27.3 nvidia-cudnn-cu12==9.10.2");
    let own = nccl("nvidia_nccl_cu12-2.27.3", "12");
    let case = Case::new(
        &[torch, own.clone(), nccl("nvidia_nccl_cu13-2.28.0", "for 13"), cudnn("9.1.0")],
        &[own, cudnn("9.10.2")],
    );
    let expected = ["nvidia-nccl-cu12 2.27.3 2.27.3", "nvidia-nccl-cu13 2.28.0 null", "nvidia-cudnn-cu12 9.1.0 9.10.2"];
    assert_eq!(case.repairs_and_undoes(|| {}), expected);
}

#[test]
#[ignore = "needs uv and Python"]
fn a_wheel_that_is_damaged_missing_or_not_what_it_says_changes_nothing() {
    let (case, wheel) = (Case::with_old_addon(), vision_for_28());
    let (server, bytes) = (&case.sandbox.server, wheel.bytes());
    // Its metadata is asked for while planning, so that stays readable.
    server.publish(&wheel.path(), wheel.clone().with("torchvision/ops.py", "#").bytes());
    case.changes_nothing("hash");
    server.publish(&wheel.path(), bytes[..bytes.len() / 2].to_vec());
    case.changes_nothing("next:");
    for top in ["simple", "whl/cu128"] {
        case.sandbox.publish_simple(top, &[Wheel::addon(&wheel.distribution, "torch==2.8.0", OLD)]);
    }
    case.changes_nothing("The new packages would not work either");
    for top in ["simple", "whl/cu128"] {
        case.sandbox.publish_simple(top, &[vision_for_25()]);
    }
    case.changes_nothing("no-fitting-wheel");
}

#[test]
#[ignore = "needs uv and Python"]
fn a_running_program_stops_a_repair_and_its_undo() {
    let case = Case::with_old_addon();
    let while_running = |work: &dyn Fn()| {
        let mut command = case.sandbox.command(case.environment.python());
        let mut program = command
            .args(["-B", "-c", "print(flush=True); input()"])
            .stdin(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        std::io::Read::read_exact(program.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        work();
        program.wait_with_output().unwrap();
    };
    while_running(&|| case.changes_nothing("program-running"));
    case.repairs_and_undoes(|| {
        while_running(&|| _ = case.sandbox.run("undo --yes --force").exits(1).says("is running"))
    });
}

#[test]
#[ignore = "needs uv and Python"]
fn an_undo_names_what_has_changed_since_and_loses_none_of_it() {
    let case = Case::with_old_addon();
    let (sandbox, environment) = (&case.sandbox, &case.environment);
    let before = sandbox.snapshot();
    case.repair().exits(0);
    write(&environment.file("torchvision/ops.py"), "# my patch");
    write(&environment.file("torchvision/mine.py"), "");
    Wheel::pure("later-1.0", "").install_into(&environment.file(""));
    let changed = sandbox.snapshot();
    sandbox.run("undo --yes").exits(1).says("2 files of the new packages").says("ops.py").says("later 1.0");
    assert_eq!(sandbox.snapshot(), changed);

    let notes = sandbox.run("undo --yes --force --json").exits(0).json()["notes"].clone();
    let kept = notes.as_array().unwrap().iter().find_map(|note| note.as_str()?.split_once("are now in ")).unwrap().1;
    sandbox.run("clean --yes").exits(0);
    let patch = PathBuf::from(kept).join(crate::programs::SITE_PACKAGES).join("torchvision/ops.py");
    assert_eq!(std::fs::read_to_string(&patch).unwrap(), "# my patch");
    assert!(patch.with_file_name("mine.py").exists() && environment.file("later-1.0.dist-info").exists());
    let now = sandbox.snapshot();
    assert!(before.iter().all(|(path, content)| now[path] == *content));
}

#[test]
#[ignore = "needs uv and Python"]
fn the_room_of_large_packages_is_freed_after_their_undo() {
    let large = vision_for_28().with("torchvision/weights.bin", vec![0; 33 << 20]);
    let case = Case::new(&[torch_28(""), vision_for_25()], &[large]);
    case.repairs_and_undoes(|| {});
    crate::support::wait_until("the room", || {
        let mut kept = walkdir::WalkDir::new(case.sandbox.data("")).into_iter().flatten();
        !kept.any(|entry| entry.path().ends_with("weights.bin") || entry.path().to_string_lossy().contains("discarded"))
    });
}

#[test]
#[ignore = "needs uv and Python"]
fn a_gpu_that_takes_one_process_at_a_time_fails_no_check() {
    // Each holds a file for a while, as such a GPU is held.
    let exclusive = "import os, time\nheld = os.environ['HELD']\ntry: os.mkdir(held)\n\
        except OSError: raise RuntimeError('taken by another')\ntime.sleep(1)\nos.rmdir(held)\n";
    let mut case = Case::new(&[torch_28("").with("torch/__init__.py", exclusive), vision_for_28()], &[]);
    case.sandbox.set("HELD", case.sandbox.root.join("held"));
    let run = case.sandbox.run_on("verify --json --app", &[&case.environment.root]);
    assert!(!run.stdout.contains("taken by another"), "{run:?}");
    assert_eq!(run.json()["checks"][2]["status"], "passed");
}

#[test]
#[ignore = "needs uv and Python"]
fn files_whose_times_a_backup_has_lost_are_known_by_their_content() {
    let case = Case::with_old_addon();
    case.repairs_and_undoes(|| {
        let new = ["torchvision", "torchvision-0.23.0.dist-info"].map(|name| case.environment.file(name));
        for entry in new.iter().flat_map(walkdir::WalkDir::new).flatten().filter(|entry| entry.path().is_file()) {
            let file = std::fs::File::options().write(true).open(entry.path()).unwrap();
            file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_hours(400_000)).unwrap();
        }
        let (file, original) = (new[0].join("__init__.py"), std::fs::read(new[0].join("__init__.py")).unwrap());
        write(&file, vec![b'#'; original.len()]);
        case.sandbox.run("undo --yes").exits(1).says("__init__.py");
        write(&file, original);
    });
}

#[test]
#[ignore = "needs uv and Python"]
fn an_undo_never_mixes_the_old_version_with_one_that_was_installed_later() {
    let xformers =
        |version, torch, symbol| Wheel::addon(&format!("xformers-{version}"), &format!("torch=={torch}"), symbol);
    let case = Case::new(&[torch_28(""), xformers("0.0.28.post3", "2.5.1", OLD)], &[]);
    let before = case.sandbox.snapshot();
    case.repair().exits(0).says("it is set aside");
    xformers("0.0.32.post2", "2.8.0", NEW).install_into(&case.environment.file(""));
    write(&case.environment.file("xformers/new_module.py"), "");
    case.sandbox.run("undo --yes").exits(1).says("changed-since");
    case.sandbox.run("undo --yes --force").exits(0).says("are now in");
    assert_eq!(case.sandbox.snapshot(), before);
}

#[cfg(unix)]
#[test]
#[ignore = "needs uv and Python"]
fn a_folder_that_other_environments_share_through_a_link_is_left_alone() {
    let case = Case::with_old_addon();
    let (linked, shared) = (case.environment.file("torchvision"), case.sandbox.home.join("shared"));
    std::fs::rename(&linked, &shared).unwrap();
    std::os::unix::fs::symlink(&shared, linked).unwrap();
    write(&shared.join("of another.py"), "");
    case.changes_nothing("leads out of the environment");
}

#[test]
#[ignore = "needs uv and Python"]
fn clean_shows_and_frees_the_earlier_packages_and_a_moved_environment_waits() {
    let case = Case::with_old_addon();
    let (sandbox, root) = (&case.sandbox, &case.environment.root);
    case.repair().exits(0);
    std::fs::rename(root, root.with_file_name("moved")).unwrap();
    sandbox.run("undo --yes").exits(1).says("out of reach");
    std::fs::rename(root.with_file_name("moved"), root).unwrap();

    let repaired = sandbox.snapshot_without_apps_entry();
    sandbox.run("clean --yes").exits(0).says("\"Repair the packages of");
    assert_eq!((sandbox.history(), sandbox.snapshot_without_apps_entry()), (vec!["final".into()], repaired));
    let mut kept = walkdir::WalkDir::new(sandbox.data("")).into_iter().map(|entry| entry.unwrap().path().to_owned());
    assert_eq!(kept.find(|path| path.ends_with("ops.py") || path.to_string_lossy().contains("-uv-")), None);
    sandbox.run("undo 1 --yes").exits(2).says("cannot be undone");
}

#[test]
#[cfg(unix)]
#[ignore = "needs uv and Python"]
fn an_environment_on_another_disk_keeps_its_earlier_packages_there() {
    let (mut case, disk) = (Case::with_old_addon(), tempfile::tempdir_in("/dev/shm").unwrap());
    case.environment = Environment::real(&case.sandbox, disk.path(), &[torch_28(""), vision_for_25()]);
    let names = || {
        walkdir::WalkDir::new(disk.path())
            .into_iter()
            .map(|entry| entry.unwrap().path().to_owned())
            .collect::<std::collections::BTreeSet<_>>()
    };
    let before = names();
    case.repairs_and_undoes(|| {
        assert!(names().iter().any(|path| path.to_string_lossy().contains(".cuda-setup-aside")))
    });
    assert_eq!(names(), before);
}

#[test]
#[cfg(windows)]
#[ignore = "needs uv and Python"]
fn a_portable_comfyui_gets_its_gpu_build_and_a_warning_of_its_updater() {
    let mut case = Case::new(&[], &[torch_28(""), vision_for_28()]);
    let top = case.sandbox.home.join("ComfyUI_windows_portable");
    let on_cpu = [Wheel::torch("2.8.0+cpu", "", "", ""), Wheel::addon("torchvision-0.23.0+cpu", "torch==2.8.0", NEW)];
    case.environment = Environment::portable(&top.join("python_embeded"), &on_cpu);
    write(&top.join(r"ComfyUI\comfyui_version.py"), "");
    write(&top.join(r"update\update_comfyui_and_python_dependencies.bat"), "pip install --upgrade torch");
    let plan = case.sandbox.run_on(&format!("plan {} --packages --app", case.flags), &[&top]);
    plan.exits(0).says("ComfyUI, on PyTorch").says("use update_comfyui.bat instead");
    let changes = case.repairs_and_undoes(|| {
        assert_eq!(case.environment.run(&case.sandbox, "import torch; torch.main()"), "torch-2.8.0+cu128")
    });
    assert_eq!(changes, ["torch 2.8.0+cpu 2.8.0", "torchvision 0.23.0+cpu 0.23.0"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs uv and Python"]
fn a_repair_does_not_take_the_cudnn_that_tensorflow_loads() {
    let cudnn = |version: &str| {
        let file = format!("nvidia/cudnn/lib/libcudnn.so.{}", &version[..1]);
        Wheel::new(&format!("nvidia_cudnn_cu12-{version}"), "").with(&file, "")
    };
    let installed = [Wheel::torch("2.8.0+cpu", "", "", ""), Wheel::pure("tensorflow-2.17.0", ""), cudnn("8.9.7.29")];
    let case = Case::new(&installed, &[torch_28("nvidia-cudnn-cu12==9.10.2.21"), cudnn("9.10.2.21")]);
    case.changes_nothing("TensorFlow uses CUDA libraries that the repair would take away");
}

#[test]
#[ignore = "needs uv and Python"]
fn a_binary_that_was_unpacked_on_arrival_is_not_used_if_the_hash_is_wrong() {
    let case = Case::with_old_addon();
    let wheel = vision_for_28();
    let mut bytes = wheel.bytes();
    // The time in the first header. It is still a sound zip.
    bytes[10] ^= 1;
    case.sandbox.server.publish(&wheel.path(), bytes);
    case.changes_nothing("wrong SHA-256");
}

#[test]
#[ignore = "needs uv and Python"]
fn a_wheel_that_breaks_off_is_whole_whether_it_is_resumed_or_begun_anew() {
    for second_try in [Fault::ShortRange, Fault::IgnoreRange] {
        let case = Case::with_old_addon();
        let wheel = vision_for_28();
        // The first two requests are for its metadata and its size.
        case.sandbox.server.fail(&wheel.path(), &[Fault::IgnoreRange, Fault::IgnoreRange, Fault::CutOff, second_try]);
        case.repairs_and_undoes(|| assert!(wheel.is_whole_in(&case.environment.file(""))));
        assert!(case.sandbox.server.requests(&wheel.path()).iter().any(|offset| *offset > 0));
    }
}
