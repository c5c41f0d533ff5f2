//! MCP on standard input and output.

use std::collections::HashSet;
use std::sync::Arc;

use carve_tools::{Code, Failure, REQUEST_LIMIT};
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncReadExt, stdin, stdout};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::Handler;
use crate::call::Format;
use crate::server::Server;

pub async fn serve_stdio(server: Arc<Server>, format: Format) -> Result<(), Failure> {
    // The last line counts even if it has no newline.
    let input = stdin().chain(&b"\n"[..]);
    let transport = Draining {
        inner: AsyncRwTransport::new_server(input, stdout()).with_max_line_length(REQUEST_LIMIT),
        input_ended: server.stopping.child_token(),
        unanswered: watch::Sender::default(),
        has_asked: false,
    };
    let error = match Handler::new(server, format).serve(transport).await {
        Ok(service) => service.waiting().await.err().map(|error| error.to_string()),
        // The client left before it began.
        Err(ServerInitializeError::ConnectionClosed(_)) => None,
        Err(error) => Some(error.to_string()),
    };
    match error {
        Some(error) => Err(Failure::new(Code::Io, format!("MCP stopped: {error}."))),
        None => Ok(()),
    }
}

/// Holds back the end of the input until every request is answered. Once rmcp sees the end, it
/// gives running calls only a few seconds.
struct Draining<T> {
    inner: T,
    input_ended: CancellationToken,
    unanswered: watch::Sender<HashSet<RequestId>>,
    /// Whether the client was ever sent a request.
    has_asked: bool,
}

impl<T> Draining<T> {
    /// Notes what `message` is owed, and says whether to pass it on.
    fn admit(&self, message: &ClientJsonRpcMessage) -> bool {
        match message {
            JsonRpcMessage::Request(request) => {
                self.unanswered
                    .send_if_modified(|ids| ids.insert(request.id.clone()));
            }
            JsonRpcMessage::Notification(message) => {
                // A cancelled request gets no answer.
                if let ClientNotification::CancelledNotification(cancel) = &message.notification
                    && let Some(id) = &cancel.params.request_id
                {
                    self.unanswered.send_if_modified(|ids| ids.remove(id));
                }
            }
            // A stray answer before the handshake would end the session.
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => return self.has_asked,
        }
        true
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Draining<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.has_asked |= matches!(message, JsonRpcMessage::Request(_));
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(response.id.clone()),
            JsonRpcMessage::Error(error) => error.id.clone(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        let (sending, unanswered) = (self.inner.send(message), self.unanswered.clone());
        async move {
            let outcome = sending.await;
            if let Some(id) = answered {
                unanswered.send_if_modified(|ids| ids.remove(&id));
            }
            outcome
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let next = self.input_ended.run_until_cancelled(self.inner.receive());
            match next.await.flatten() {
                Some(message) if self.admit(&message) => return Some(message),
                Some(_) => {}
                None => break,
            }
        }
        // rmcp drops this future whenever it has something else to do, so the end is remembered.
        self.input_ended.cancel();
        let mut unanswered = self.unanswered.subscribe();
        let _ = unanswered.wait_for(HashSet::is_empty).await;
        None
    }

    fn close(&mut self) -> impl Future<Output = Result<(), Self::Error>> + Send {
        self.inner.close()
    }
}
