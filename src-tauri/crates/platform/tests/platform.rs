//! What each system's own code must do alike. Linux's credential store is tested through the app.

use std::io::{ErrorKind, Read, Write};

use drawbridge_platform::home::{self, HostLock};
use drawbridge_platform::socket::{self, Door, Listener};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[tokio::test]
async fn a_door_names_its_caller_and_carries_bytes() -> Outcome {
    let folder = tempfile::tempdir()?;
    // Longer than a socket's address may be.
    let home = folder.path().join("my data ".repeat(14).trim());
    home::create(&home)?;
    let mut listener = Listener::bind(&home, Door::Agent)?;

    let mut client = socket::connect(&home, Door::Agent).await?;
    let (mut server, peer) = listener.accept().await?;
    client.write_u32(7).await?;
    assert_eq!(server.read_u32().await?, 7);
    assert_eq!(peer.pid, std::process::id());
    let executable = std::fs::canonicalize(peer.executable.ok_or("no executable")?)?;
    assert_eq!(executable, std::env::current_exe()?.canonicalize()?);
    Ok(())
}

#[tokio::test]
async fn a_door_is_of_one_folder_and_one_kind() -> Outcome {
    let (home, other) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let _listener = Listener::bind(home.path(), Door::Agent)?;
    for (folder, door) in [(&home, Door::Owner), (&other, Door::Agent)] {
        let refusal = socket::connect(folder.path(), door).await.err();
        assert_eq!(refusal.map(|error| error.kind()), Some(ErrorKind::NotFound));
    }
    Ok(())
}

/// This is how the launcher uses its connection.
#[tokio::test]
async fn one_thread_writes_while_another_waits_to_read() -> Outcome {
    const LENGTH: usize = 1 << 20;
    let home = tempfile::tempdir()?;
    let mut listener = Listener::bind(home.path(), Door::Agent)?;
    let path = home.path().to_owned();
    let launcher = tokio::task::spawn_blocking(move || {
        let mut reader = socket::connect_blocking(&path, Door::Agent)?;
        let mut writer = reader.try_clone()?;
        let writing = std::thread::spawn(move || writer.write_all(&vec![1; LENGTH]));
        let mut answer = String::new();
        reader.read_to_string(&mut answer)?;
        writing.join().map_err(|_| ErrorKind::Other)?.map(|()| answer)
    });

    let (mut host, _) = listener.accept().await?;
    host.read_exact(&mut vec![0; LENGTH]).await?;
    host.write_all(b"all of it").await?;
    drop(host);
    assert_eq!(launcher.await??, "all of it");
    Ok(())
}

#[test]
fn a_folder_has_one_host_at_a_time() -> Outcome {
    let home = tempfile::tempdir()?;
    let first = HostLock::try_acquire(home.path())?;
    assert!(first.is_some() && HostLock::try_acquire(home.path())?.is_none());
    drop(first);
    assert!(HostLock::try_acquire(home.path())?.is_some());
    Ok(())
}

#[cfg(not(target_os = "linux"))]
#[test]
fn the_credential_store_keeps_replaces_and_forgets() -> Outcome {
    use drawbridge_platform::secrets;
    use model::{Code, Secret, SecretRef};

    let entry = format!("test-{}", std::process::id());
    let reference = SecretRef::Keyring(entry.clone());
    for text in ["first", "zweites Paßwort"] {
        secrets::store(&entry, &Secret::new(text))?;
        assert_eq!(secrets::read(&reference)?.expose(), text);
    }
    secrets::forget(&entry)?;
    let refusal = secrets::read(&reference).err();
    assert_eq!(refusal.map(|error| error.code), Some(Code::SecretUnavailable));
    Ok(secrets::forget(&entry)?)
}
