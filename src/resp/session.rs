//! What one connection may do and has begun: its key, its name, its transaction, and the commands that wait to run.

use std::{net::IpAddr, sync::Arc};

use super::{
    Port,
    commands::{self, BadCommand, COMMANDS, Command, Hello, SessionCommand},
    info,
    output::Output,
    parser::Request,
    reply::Reply,
    transaction::{Queued, Transaction},
};
use crate::{
    access::{Caller, Denied, Presented, Scope, StoredSecret},
    engine::{Engine, EngineError, MemoryBudget},
    ledger::{
        WorkspaceName,
        access::stored_key::Role,
        redis::{Answer, KeyCommand, KeyError, Script},
    },
    workspaces::Workspace,
};

pub struct Session {
    port: &'static Port,
    id: u64,
    address: Option<IpAddr>,
    /// `None` until a key has been given, where one is needed, and again once that key is no longer valid.
    caller: Option<Caller>,
    is_keyless: bool,
    /// The caller's.
    workspace: WorkspaceName,
    pub memory: Arc<MemoryBudget>,
    /// It is held only while requests are answered, so that idle connections keep no workspace open.
    entered: Option<Arc<Workspace>>,
    name: Option<Vec<u8>>,
    transaction: Option<Transaction>,
    /// Commands on keys that came one after another. They run together, so that a pipeline shares one commit.
    waiting: Vec<KeyCommand>,
    pub output: Output,
    /// Nothing more is read.
    pub is_closing: bool,
}

impl Session {
    pub fn new(port: &'static Port, id: u64, address: Option<IpAddr>) -> Session {
        let default = &port.workspaces.default.engine;
        let is_keyless = port.keys.are_not_needed(default);
        let (name, transaction, waiting, output, is_closing) = Default::default();
        Session {
            port,
            id,
            address,
            caller: is_keyless.then_some(Caller::Unrestricted(Role::Admin)),
            is_keyless,
            workspace: WorkspaceName::DEFAULT,
            memory: default.memory_budget.clone(),
            entered: None,
            name,
            transaction,
            waiting,
            output,
            is_closing,
        }
    }

    pub fn is_authenticated(&self) -> bool {
        self.caller.is_some()
    }

    /// Comes before the requests of each read, so that a key that was deleted or has expired is refused on open connections.
    /// If the keys cannot be read, none of those requests may run.
    pub async fn enter(&mut self) -> Result<(), EngineError> {
        let default = self.port.workspaces.default.clone();
        if self.is_keyless && !self.port.keys.are_not_needed(&default.engine) {
            (self.caller, self.is_keyless) = (None, false);
        }
        let (workspace, caller) = match &self.caller {
            Some(Caller::Stored(key)) => {
                let secret = StoredSecret { workspace: self.workspace.clone(), digest: key.digest };
                match secret.enter(|| self.address, &self.port.workspaces).await {
                    Ok((workspace, caller)) => (workspace, Some(caller)),
                    Err(Denied::Unavailable(error)) => return Err(error),
                    Err(_) => (default, None),
                }
            }
            other => (default, other.clone()),
        };
        self.admit(workspace, caller);
        Ok(())
    }

    fn admit(&mut self, workspace: Arc<Workspace>, caller: Option<Caller>) {
        (self.workspace, self.memory) = (workspace.engine.workspace.clone(), workspace.engine.memory_budget.clone());
        (self.entered, self.caller) = (Some(workspace), caller);
    }

    /// Comes after the requests of each read.
    pub fn leave(&mut self) {
        self.entered = None;
    }

    fn engine(&self) -> &Engine {
        &self.entered.as_ref().expect("requests run only after `enter`").engine
    }

    /// What INFO may tell this caller.
    fn view(&self) -> info::View {
        match &self.caller {
            Some(caller) if caller.check_unrestricted().is_err() => info::View::Restricted,
            Some(caller) if caller.is_operator() || !self.port.workspaces.has_others() => info::View::Process,
            _ => info::View::Workspace,
        }
    }

    pub fn transaction_bytes(&self) -> u64 {
        self.transaction.as_ref().map_or(0, |transaction| transaction.bytes)
    }

    /// Sends a reply after those of the commands that wait.
    pub async fn reply(&mut self, reply: Reply) {
        self.run_waiting().await;
        self.output.push(reply);
    }

    /// Runs the request, or leaves it to `run_waiting` or to EXEC.
    pub async fn accept(&mut self, request: Request) {
        let Some(arguments) = request.arguments else { return self.refuse(KeyError::MemoryFull.into()).await };
        if commands::is_from_a_web_page(&arguments[0]) {
            tracing::warn!("the Redis port hung up on an HTTP request, which may have come from a web page");
            (self.waiting, self.is_closing) = (Vec::new(), true);
            return;
        }
        let (index, parsed) = commands::parse(arguments);
        index.into_iter().for_each(|index| self.port.command_counters[index].increment(1));
        let name = index.map_or("", |index| COMMANDS[index].name);
        let command = match parsed {
            Ok(command) => command,
            Err(BadCommand::Unknown(why)) if name == "exec" => {
                self.transaction = None;
                return self.reply(Reply::Error(format!("EXECABORT Transaction discarded because of: {why}"))).await;
            }
            Err(BadCommand::Unknown(why)) => return self.refuse(Reply::error(why)).await,
            Err(BadCommand::Arguments(reply)) => Command::OnSession(SessionCommand::Reply(reply)),
        };
        if let Err(refusal) = self.check_scope(name, &command) {
            // Otherwise a connection whose key has ended could never leave its transaction, to give another key.
            if matches!(command, Command::Exec | Command::Discard) {
                self.transaction = None;
            }
            return self.refuse(refusal).await;
        }
        let reply = match (command, &mut self.transaction) {
            (Command::OnKeys(command), None) => return self.waiting.push(command),
            (Command::OnSession(command), None) => {
                self.run_waiting().await;
                self.run_on_session(command).await
            }
            (Command::OnKeys(command), Some(transaction)) => {
                transaction.commands.push(command);
                transaction.queue(Queued::OnKeys, request.reserved_bytes)
            }
            (Command::OnSession(command), Some(transaction)) => {
                transaction.queue(Queued::OnSession(command), request.reserved_bytes)
            }
            (Command::Quit, _) => {
                self.is_closing = true;
                Reply::OK
            }
            (Command::Multi, None) => {
                self.transaction = Some(Transaction::default());
                Reply::OK
            }
            (Command::Multi, Some(_)) => Reply::error("MULTI calls can not be nested"),
            (Command::Exec, None) => Reply::error("EXEC without MULTI"),
            (Command::Exec, Some(transaction)) => {
                let transaction = std::mem::take(transaction);
                self.transaction = None;
                self.execute(transaction).await
            }
            (Command::Discard, open) => open.take().map_or(Reply::error("DISCARD without MULTI"), |_| Reply::OK),
        };
        self.reply(reply).await;
    }

    /// For a command that does not get as far as running. It also dooms a transaction.
    pub async fn refuse(&mut self, error: Reply) {
        self.transaction.iter_mut().for_each(Transaction::abort);
        self.reply(error).await;
    }

    fn check_scope(&self, name: &str, command: &Command) -> Result<(), Reply> {
        let needed = match command {
            _ if ["auth", "hello", "quit"].contains(&name) => return Ok(()),
            Command::OnKeys(KeyCommand::Flush) => Scope::Admin,
            Command::OnKeys(command) if command.writes() => Scope::Write,
            _ => Scope::Read,
        };
        let caller = self.caller.as_ref().ok_or_else(|| Reply::Error("NOAUTH Authentication required.".into()))?;
        if caller.check_scope(needed).is_err() {
            let role = caller.role();
            return Err(Reply::Error(format!("NOPERM this {role} key has no permissions to run the '{name}' command")));
        }
        match command {
            Command::OnKeys(command) if !caller.reaches_keys_of(command, self.engine())? => {
                Err(KeyError::OutOfReach.into())
            }
            _ => Ok(()),
        }
    }

    /// Commands get this far only once there is a caller.
    fn script(&self, commands: Vec<KeyCommand>, is_atomic: bool) -> Arc<Script> {
        let caller = self.caller.as_ref().expect("commands on keys need a caller");
        let (is_admin, restrictions) = (caller.role() == Role::Admin, caller.restrictions().clone());
        let views = commands.iter().any(KeyCommand::writes).then(|| self.engine().views().ok()).flatten();
        Arc::new(Script::new(commands, is_atomic, is_admin, restrictions, views.unwrap_or_default()))
    }

    async fn run_script(&self, script: &Arc<Script>, first: usize) -> Result<Vec<Answer>, EngineError> {
        let actor = self.caller.as_ref().map(Caller::actor).unwrap_or_default();
        actor.does(self.engine().run_script(script, first)).await
    }

    pub async fn run_waiting(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let commands = std::mem::take(&mut self.waiting);
        let (script, mut done) = (self.script(commands, false), 0);
        while done < script.commands.len() {
            match self.run_script(&script, done).await {
                Ok(answers) => {
                    done += answers.len();
                    answers.into_iter().for_each(|answer| self.output.push(Reply::Answer(answer)));
                }
                Err(error) => {
                    return (done..script.commands.len()).for_each(|_| self.output.push(error.clone().into()));
                }
            }
        }
    }

    async fn execute(&mut self, transaction: Transaction) -> Reply {
        if transaction.is_aborted {
            return Reply::Error("EXECABORT Transaction discarded because of previous errors.".into());
        }
        let script = self.script(transaction.commands, true);
        let outcome = if script.commands.is_empty() { Ok(Vec::new()) } else { self.run_script(&script, 0).await };
        let mut answers = match outcome {
            Ok(answers) => answers.into_iter(),
            Err(error) => return error.into(),
        };
        let mut replies = Vec::with_capacity(transaction.queued.len());
        for queued in transaction.queued {
            replies.push(match queued {
                Queued::OnKeys => answers.next().map_or_else(|| EngineError::Panicked.into(), Reply::Answer),
                Queued::OnSession(command) => self.run_on_session(command).await,
            });
        }
        Reply::List(replies)
    }

    async fn run_on_session(&mut self, command: SessionCommand) -> Reply {
        match command {
            SessionCommand::Reply(reply) => reply,
            SessionCommand::Ping(reply) => self.engine().read_local(|_, _| Ok(reply)).unwrap_or_else(Reply::from),
            SessionCommand::Auth { user, password } => {
                self.authenticate(user.as_deref(), &password).await.err().unwrap_or(Reply::OK)
            }
            SessionCommand::Hello(hello) => self.hello(hello).await.unwrap_or_else(|error| error),
            SessionCommand::SetName(name) => {
                self.set_name(name);
                Reply::OK
            }
            SessionCommand::GetName => self.name.clone().map_or(Reply::NIL, Reply::Bytes),
            SessionCommand::Time => {
                let now = self.engine().clock.now();
                let parts = [now.timestamp(), now.timestamp_subsec_micros().into()];
                Reply::List(parts.map(|part| Reply::Bytes(part.to_string().into())).into())
            }
            SessionCommand::Id => Reply::integer(self.id as i64),
            SessionCommand::Info(wanted) => {
                Reply::Text(info::sections(self.port, self.engine(), &wanted, self.view()).await)
            }
            SessionCommand::ConfigGet(globs) => info::configuration(self.engine(), &globs),
        }
    }

    async fn authenticate(&mut self, user: Option<&[u8]>, password: &[u8]) -> Result<(), Reply> {
        let wrong = || Reply::Error("WRONGPASS invalid username-password pair or user is disabled.".into());
        let (workspace, caller) = match self.port.keys.recognize(password) {
            Presented::FlagKey(role) => (self.port.workspaces.default.clone(), Caller::Unrestricted(role)),
            Presented::Stored(secret) => match secret.enter(|| self.address, &self.port.workspaces).await {
                Ok(entered) => entered,
                Err(Denied::UnknownKey | Denied::BadToken(_)) => return Err(wrong()),
                Err(Denied::Forbidden(why)) => return Err(Reply::Error(format!("NOPERM {why}"))),
                Err(Denied::Unavailable(error)) => return Err(error.into()),
            },
            Presented::Token(_) => return Err(wrong()),
            Presented::Unknown if !self.is_keyless => return Err(wrong()),
            Presented::Unknown if user.is_some() => return Ok(()),
            Presented::Unknown => {
                return Err(Reply::error(
                    "AUTH <password> called without any password configured for the default user. Are you sure your \
                     configuration is correct?",
                ));
            }
        };
        self.admit(workspace, Some(caller));
        Ok(())
    }

    fn set_name(&mut self, name: Vec<u8>) {
        self.name = Some(name).filter(|name| !name.is_empty());
    }

    async fn hello(&mut self, Hello { protocol, credentials, name }: Hello) -> Result<Reply, Reply> {
        if let Some((user, password)) = credentials {
            self.authenticate(Some(&user), &password).await?;
        }
        if !self.is_authenticated() {
            return Err(Reply::Error(
                "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH \
                 <user> <pass> option can be used to authenticate the client and select the RESP protocol version at \
                 the same time"
                    .into(),
            ));
        }
        name.into_iter().for_each(|name| self.set_name(name));
        self.output.protocol = protocol.unwrap_or(self.output.protocol);
        Ok(info::hello(self.id, self.output.protocol))
    }
}
