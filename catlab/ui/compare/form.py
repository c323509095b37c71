from catlab.ui.form import Form

__all__ = ["Form"]
